// <rollout-playground>. This loader reserves the element's space, and fetches the rest once it
// nears the viewport. docs/embedding.md is its manual.

/** @typedef {import("./embed.js").Summary} Summary */

/**
 * A running playground, which lives in the wasm module's memory.
 * @typedef {object} Mounted
 * @property {() => void} play
 * @property {() => void} pause
 * @property {(by: number) => void} step
 * @property {(step: number) => void} seek
 * @property {(isVisible: boolean) => void} show
 * @property {() => string} summaries
 * @property {() => string} work
 * @property {() => string} published
 * @property {() => void} destroy
 * @property {() => void} free
 */

/**
 * @callback Mount
 * @param {Element} root
 * @param {string} text
 * @param {string} options As JSON.
 * @param {(json: string) => void} onStep
 * @returns {Mounted | undefined} Nothing if the scenario needs the full module.
 */

/**
 * @typedef {object} Engine
 * @property {Mount} mount
 * @property {(work: string, published: string) => string} fragment Only in the full module.
 */

/**
 * @typedef {object} Options
 * @property {string} home
 * @property {string[] | undefined} sliders
 * @property {string[] | undefined} faults
 * @property {string[]} panels
 * @property {boolean} editor
 * @property {boolean} autoplay
 * @property {boolean} loop
 * @property {number} step
 */

const HOME = new URL(".", import.meta.url).href;
const ATTRIBUTES = [
  "lesson",
  "src",
  "editor",
  "sliders",
  "faults",
  "panels",
  "theme",
  "autoplay",
  "loop",
  "step",
];
const DEFAULT_LESSON = "rolling-update";
/** How a shared link's fragment begins. Only the full module reads one. */
const LINK = /^#v\d+=/;
/** A step's number has to fit the module's 32-bit integers. */
const LAST_STEP = 2 ** 30;

// Heights, in pixels. The base holds the stage, the narration and the playback controls.
const BASE_HEIGHT = 500;
const SLIDER_ROW_HEIGHT = 56;
const SLIDERS_PER_ROW = 2;
const DEFAULT_SLIDER_COUNT = 4;
const NARROW_EXTRA_HEIGHT = 170;
/** @type {Record<string, number>} */
const PART_HEIGHTS = {
  editor: 330,
  faults: 110,
  traffic: 50,
  chart: 170,
  diagnosis: 150,
  actions: 50,
  lesson: 330,
  summary: 260,
  terminal: 210,
  /** All other panels share one box. */
  tabs: 330,
};

/** @type {Record<string, Promise<Engine>>} */
const engines = {};

/**
 * Starts each module once, for all the elements of a page.
 * @param {"light" | "page"} name
 * @returns {Promise<Engine>}
 */
function loadEngine(name) {
  engines[name] ??= import(/* webpackIgnore: true */ `${HOME}${name}.js`).then(async (module) => {
    await module.default();
    return module;
  });
  return engines[name];
}

/** @param {string} url */
async function fetchText(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave ${response.status}`);
  return response.text();
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 */
function create(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/**
 * Takes off the indentation that the host's HTML gave every line.
 * @param {string} text
 */
function dedent(text) {
  const indents = [...(text.match(/^[ \t]*(?=\S)/gm) ?? [])];
  const least = indents.reduce((least, indent) => Math.min(least, indent.length), text.length);
  return text.replace(new RegExp(`^[ \\t]{0,${least}}`, "gm"), "").replace(/^\s*\n/, "");
}

/**
 * @param {Element} element
 * @returns {Options}
 */
function readOptions(element) {
  /** @param {string} name */
  const words = (name) =>
    element
      .getAttribute(name)
      ?.split(/[\s,]+/)
      .filter(Boolean);
  /** @param {string} name */
  const flag = (name) => element.hasAttribute(name) && element.getAttribute(name) !== "false";

  return {
    home: HOME,
    sliders: words("sliders"),
    faults: words("faults"),
    panels: words("panels") ?? [],
    editor: flag("editor"),
    autoplay: flag("autoplay"),
    loop: flag("loop"),
    step: parseInt(element.getAttribute("step") ?? "") || 1,
  };
}

/**
 * The scenario that an element's attributes name, or else the one inside it.
 * @param {Element} element
 */
async function readScenario(element) {
  const src = element.getAttribute("src");
  const lesson = element.getAttribute("lesson");
  const child =
    element.querySelector("script[type='text/yaml']") ??
    element.querySelector("pre > code") ??
    element.querySelector("pre, code");

  if (src || lesson || !child) {
    return fetchText(src ?? `${HOME}lessons/${encodeURIComponent(lesson ?? DEFAULT_LESSON)}.yaml`);
  }

  // Some site generators end a code block's lines with <br>.
  const copy = /** @type {Element} */ (child.cloneNode(true));
  for (const lineBreak of copy.querySelectorAll("br")) lineBreak.replaceWith("\n");
  return dedent(copy.textContent ?? "");
}

/**
 * Known before anything has loaded, so that the host's page does not jump.
 * @param {Options} options
 */
function reservedHeight({ sliders, panels, editor, faults }) {
  const parts = new Set(
    panels.map((panel) => (Object.hasOwn(PART_HEIGHTS, panel) ? panel : "tabs")),
  );
  if (editor) parts.add("editor");
  if (faults) parts.add("faults");

  const sliderRows = Math.ceil((sliders?.length ?? DEFAULT_SLIDER_COUNT) / SLIDERS_PER_ROW);
  let height = BASE_HEIGHT + sliderRows * SLIDER_ROW_HEIGHT;
  for (const part of parts) height += PART_HEIGHTS[part];
  return height;
}

/** @param {string} colour As `getComputedStyle` gives it. */
function isLightColour(colour) {
  const [first = 0, second = 0, third = 0] = (colour.match(/[\d.]+/g) ?? []).map(Number);
  if (colour.startsWith("rgb")) return (first + second + third) / 3 > 128;

  // The others begin with a lightness: up to 100 in lab() and lch(), up to 1 in oklab() and oklch().
  return first > 1 ? first > 50 : first > 0.55;
}

/** @param {Mounted | undefined} mounted */
function dispose(mounted) {
  mounted?.destroy();
  mounted?.free();
}

/** For a failure that the element has already shown. */
function ignore() {}

/**
 * Keeps the keys that the playground uses from the host's own shortcuts.
 * @param {Event} event
 */
function containKey(event) {
  const target = /** @type {Element} */ (event.target);
  if (event.defaultPrevented || target.matches("input, textarea, select")) event.stopPropagation();
}

/** @type {Set<RolloutPlayground>} */
const connected = new Set();

class RolloutPlayground extends HTMLElement {
  static observedAttributes = ATTRIBUTES;

  #shadow = this.attachShadow({ mode: "open" });
  /** Sets the element's height. */
  #sheet = new CSSStyleSheet();
  /** What the engine draws in. */
  #root = create("div");
  /** Shows the element's own content until the engine runs, or if it can't. */
  #fallback = create("div");

  /** @type {Mounted | undefined} */
  #mounted;
  /** @type {Promise<Summary[]> | undefined} */
  #latestLoad;
  /** Numbers the loads, so that a slow one can't replace a later one. */
  #loadCount = 0;
  /** @type {Record<string, Promise<unknown>>} */
  #styles = {};
  /**
   * A scenario from `load()` or from the address. It takes the place of the element's own.
   * @type {string | undefined}
   */
  #givenText;
  #isVisible = false;

  #nearness = new IntersectionObserver(
    (entries) => {
      if (entries.some((entry) => entry.isIntersecting)) this.#ready().catch(ignore);
    },
    { rootMargin: "400px" },
  );
  #visibility = new IntersectionObserver((entries) => {
    this.#isVisible = entries.at(-1)?.isIntersecting ?? false;
    this.#mounted?.show(this.#isVisible);
  });

  constructor() {
    super();
    this.#fallback.append(create("slot"));
    this.#shadow.append(this.#fallback);
    this.#shadow.adoptedStyleSheets = [this.#sheet];

    for (const type of ["keydown", "keyup", "keypress"]) {
      this.#shadow.addEventListener(type, containKey);
    }
    this.#shadow.addEventListener("click", (event) => {
      const target = /** @type {Element} */ (event.target);
      if (target.closest("[data-open]")) {
        event.preventDefault();
        this.#openInPlayground();
      }
    });
  }

  connectedCallback() {
    if (this.hasAttribute("from-address")) {
      for (const [name, value] of new URLSearchParams(location.search)) {
        if (ATTRIBUTES.includes(name)) this.setAttribute(name, value);
      }
      this.#givenText = location.hash || undefined;
    }

    connected.add(this);
    this.#fit();
    this.#nearness.observe(this);
    this.#visibility.observe(this);
  }

  disconnectedCallback() {
    connected.delete(this);
    this.#nearness.disconnect();
    this.#visibility.disconnect();
    this.#mounted?.show(false);
  }

  /** @param {string} name */
  attributeChangedCallback(name) {
    this.#fit();
    if (name === "lesson" || name === "src") this.#givenText = undefined;
    if (name !== "theme" && this.#latestLoad) this.load(this.#givenText).catch(ignore);
  }

  /**
   * @param {string} [text]
   * @returns {Promise<Summary[]>}
   */
  load(text) {
    this.#latestLoad = this.#mount(text).catch((cause) => {
      const error = cause instanceof Error ? cause : new Error(String(cause));
      if (!this.#mounted) this.stop(`The rollout playground could not start: ${error.message}`);
      throw error;
    });
    return this.#latestLoad;
  }

  play() {
    return this.#drive((mounted) => mounted.play());
  }

  pause() {
    return this.#drive((mounted) => mounted.pause());
  }

  step(by = 1) {
    return this.#drive((mounted) => mounted.step(by));
  }

  /** @param {number} step */
  seek(step) {
    return this.#drive((mounted) => mounted.seek(Math.max(1, Math.min(step, LAST_STEP))));
  }

  /** Light text around the element means a dark page, however the host switches it. */
  followTheme() {
    const theme = this.getAttribute("theme");
    if (theme === "light" || theme === "dark") {
      this.#root.className = theme;
    } else {
      this.#root.className = isLightColour(getComputedStyle(this).color) ? "dark" : "light";
    }
  }

  /**
   * Shows the fallback content, under a message.
   * @param {string} message
   * @param {string} [text] A scenario for the reader to rescue.
   */
  stop(message, text) {
    this.#fallback.replaceChildren(create("p", { role: "alert", textContent: message }));
    if (text) this.#fallback.append(create("pre", { textContent: text }));
    this.#fallback.append(create("slot"));
    this.#fallback.hidden = false;

    this.#root.remove();
    this.#mounted = undefined;
    this.#sheet.replaceSync(":host{display:block}");
  }

  /** Takes the height that its attributes call for, and the host's theme. */
  #fit() {
    const height = reservedHeight(readOptions(this));
    const rules = [
      `:host{display:block;overflow:auto;height:var(--rollout-height,${height}px)}`,
      `@media(max-width:560px){:host{height:var(--rollout-height,${height + NARROW_EXTRA_HEIGHT}px)}}`,
    ];
    // In an iframe of its own, it fills all but the body's margins.
    if (this.hasAttribute("from-address")) rules.push(":host{--rollout-height:calc(100vh - 16px)}");

    this.#sheet.replaceSync(rules.join(""));
    this.followTheme();
  }

  /** Starts the first load, if nothing has yet. */
  #ready() {
    return this.#latestLoad ?? this.load(this.#givenText);
  }

  /**
   * Links a stylesheet once. A missing one does not stop the playground.
   * @param {string} name
   */
  #loadStyle(name) {
    this.#styles[name] ??= new Promise((done) => {
      const href = `${HOME}${name}.css`;
      this.#shadow.append(create("link", { rel: "stylesheet", href, onload: done, onerror: done }));
    });
    return this.#styles[name];
  }

  /**
   * @param {string | undefined} givenText
   * @returns {Promise<Summary[]>}
   */
  async #mount(givenText) {
    const turn = ++this.#loadCount;
    const options = readOptions(this);
    const needsFullModule =
      options.editor ||
      options.panels.some((panel) => panel !== "traffic") ||
      LINK.test(givenText ?? "");

    const sheets = ["theme", "stage", "parts", ...(needsFullModule ? ["panels"] : []), "embed"];
    const styled = Promise.all(sheets.map((name) => this.#loadStyle(name)));
    const [text, engine] = await Promise.all([
      givenText ?? readScenario(this),
      loadEngine(needsFullModule ? "page" : "light"),
      // Outside a document, a link never loads.
      this.isConnected && styled,
    ]);

    const root = create("div");
    /** @param {Engine} engine */
    const mountWith = (engine) =>
      engine.mount(root, text, JSON.stringify(options), (json) => this.#announceStep(json));
    const mounted = /** @type {Mounted} */ (
      mountWith(engine) ?? mountWith(await loadEngine("page"))
    );
    const summaries = JSON.parse(mounted.summaries());

    if (turn === this.#loadCount) {
      this.#givenText = givenText;
      this.#present(root, mounted);
    } else {
      dispose(mounted);
    }
    await new Promise((drawn) => setTimeout(drawn));
    return summaries;
  }

  /**
   * Puts a playground in the place of the last one, or of the fallback.
   * @param {HTMLDivElement} root
   * @param {Mounted} mounted
   */
  #present(root, mounted) {
    const previous = this.#mounted;
    this.#mounted = mounted;

    this.#root.remove();
    this.#root = root;
    this.#fallback.hidden = true;
    this.#shadow.append(root);
    this.#fit();

    mounted.show(this.#isVisible);
    dispose(previous);
  }

  /**
   * Waits for the module to return first, as a listener may call into it.
   * @param {string} json
   */
  #announceStep(json) {
    queueMicrotask(() => this.dispatchEvent(new CustomEvent("step", { detail: JSON.parse(json) })));
  }

  /** The link is made on demand, by the module that the playground will need anyway. */
  async #openInPlayground() {
    const work = this.#mounted?.work() ?? "";
    const published = this.#mounted?.published() ?? "";

    // A browser allows a new tab only straight after the click.
    const tab = open("");
    if (!tab) return;
    tab.opener = null;

    const fragment = await loadEngine("page")
      .then((engine) => engine.fragment(work, published))
      .catch(() => "");
    tab.location.href = `${HOME}index.html#${fragment}`;
  }

  /** @param {(mounted: Mounted) => void} act */
  async #drive(act) {
    try {
      await this.#ready();
    } catch (error) {
      // After a failed load, the scenario before it is still there to drive.
      if (!this.#mounted) throw error;
    }
    if (this.#mounted) act(this.#mounted);
  }
}

function followThemes() {
  for (const element of connected) element.followTheme();
}

/** A host may switch its theme by an attribute, with the system, or through a transition. */
function watchTheme() {
  const observer = new MutationObserver(followThemes);
  for (const element of [document.documentElement, document.body]) {
    if (element) observer.observe(element, { attributes: true });
  }

  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", followThemes);
  addEventListener("transitionend", (event) => {
    if (event.propertyName === "color") followThemes();
  });
}

/**
 * The elements share a module, so a panic in it stops them all.
 * @param {Event} event
 */
function stopAll(event) {
  const message =
    "The rollout playground has stopped, which is a bug in it. This was the last text:";
  const lastText = /** @type {CustomEvent<string>} */ (event).detail;
  for (const element of connected) element.stop(message, lastText);
}

if (!customElements.get("rollout-playground")) {
  customElements.define("rollout-playground", RolloutPlayground);
  watchTheme();
  addEventListener("rollout-panic", stopAll);
}
