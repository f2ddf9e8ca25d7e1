// <rollout-playground>. This loader reserves the element's space, and fetches the rest once it nears the viewport.
// docs/embedding.md is its manual.

/** @typedef {import("./embed.js").Summary} Summary */
/**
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
 * @typedef {object} Engine
 * @property {(root: Element, text: string, options: string, onStep: (json: string) => void) => Mounted | undefined} mount
 * @property {(work: string, published: string) => string} fragment Only in the full module.
 */

const home = new URL(".", import.meta.url).href;
const OPTIONS = ["lesson", "src", "editor", "sliders", "faults", "panels", "theme", "autoplay", "loop", "step"];
/** The height in pixels that each part adds to the stage, narration and playback controls. */
const HEIGHTS = { editor: 330, faults: 110, traffic: 50, chart: 170, diagnosis: 150, actions: 50, lesson: 330, summary: 260, terminal: 210, tabs: 330 };

/** @type {Record<string, Promise<Engine>>} */
const engines = {};
/** @param {"light" | "page"} name @returns {Promise<Engine>} */
const engine = (name) =>
  (engines[name] ??= import(/* webpackIgnore: true */ `${home}${name}.js`).then(async (module) => {
    await module.default();
    return module;
  }));

/** @param {string} url */
async function get(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave ${response.status}`);
  return response;
}

/** Takes off the indentation that the host's HTML gave every line. @param {string} text */
function dedent(text) {
  const indent = (text.match(/^[ \t]*(?=\S)/gm) ?? []).reduce((least, own) => Math.min(least, own.length), 99);
  return text.replace(new RegExp(`^[ \\t]{0,${indent}}`, "gm"), "").replace(/^\s*\n/, "");
}

/** @type {Set<RolloutPlayground>} */
const connected = new Set();
const retheme = () => connected.forEach((element) => element.followTheme());

class RolloutPlayground extends HTMLElement {
  static observedAttributes = OPTIONS;
  #shadow = this.attachShadow({ mode: "open" });
  #sheet = new CSSStyleSheet();
  #root = document.createElement("div");
  #fallback = document.createElement("div");
  /** @type {Mounted | undefined} */ #mounted;
  /** @type {Promise<Summary[]> | undefined} */ #loading;
  /** @type {Record<string, Promise<unknown>>} */ #styles = {};
  /** @type {string | undefined} */ #text;
  #loads = 0;
  #isVisible = false;
  #near = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.#ready().catch(() => {}), { rootMargin: "400px" });
  #seen = new IntersectionObserver((entries) => {
    this.#isVisible = !!entries.at(-1)?.isIntersecting;
    this.#mounted?.show(this.#isVisible);
  });

  constructor() {
    super();
    this.#fallback.append(document.createElement("slot"));
    this.#shadow.append(this.#fallback);
    this.#shadow.adoptedStyleSheets = [this.#sheet];
    for (const name of ["keydown", "keyup", "keypress"]) {
      this.#shadow.addEventListener(name, (event) => {
        if (event.defaultPrevented || /** @type {Element} */ (event.target).matches("input, textarea, select")) event.stopPropagation();
      });
    }
    this.#shadow.addEventListener("click", (event) => /** @type {Element} */ (event.target).closest("[data-open]") && this.#open(event));
  }

  connectedCallback() {
    if (this.hasAttribute("from-address")) {
      new URLSearchParams(location.search).forEach((value, name) => OPTIONS.includes(name) && this.setAttribute(name, value));
      this.#text = location.hash || undefined;
    }
    connected.add(this);
    this.#fit();
    this.#near.observe(this);
    this.#seen.observe(this);
  }

  disconnectedCallback() {
    connected.delete(this);
    this.#near.disconnect();
    this.#seen.disconnect();
    this.#mounted?.show(false);
  }

  /** @param {string} name */
  attributeChangedCallback(name) {
    this.#fit();
    if (name === "lesson" || name === "src") this.#text = undefined;
    if (name !== "theme" && this.#loading) this.load(this.#text).catch(() => {});
  }

  /** Takes the height that its attributes call for, and the host's theme. */
  #fit() {
    const { sliders, panels, editor, faults } = this.#options();
    const parts = new Set([...panels.map((panel) => (panel in HEIGHTS ? panel : "tabs")), editor && "editor", faults && "faults"]);
    const height = Object.entries(HEIGHTS).reduce((sum, [part, more]) => sum + (parts.has(part) ? more : 0), 500 + 56 * Math.ceil((sliders?.length ?? 4) / 2));
    const fills = this.hasAttribute("from-address") ? "--rollout-height:calc(100vh - 16px)" : "";
    this.#sheet.replaceSync(`:host{display:block;overflow:auto;height:var(--rollout-height,${height}px);${fills}}@media(max-width:560px){:host{height:var(--rollout-height,${height + 170}px)}}`);
    this.followTheme();
  }

  /** Light text around the element means a dark page, however the host switches it. */
  followTheme() {
    const [red = 0, green = 0, blue = 0] = (getComputedStyle(this).color.match(/[\d.]+/g) ?? []).map(Number);
    const isRgb = getComputedStyle(this).color.startsWith("rgb");
    const theme = this.getAttribute("theme") ?? "";
    this.#root.className = ["light", "dark"].includes(theme) ? theme : (isRgb ? red + green + blue > 384 : red > (red > 1 ? 50 : 0.55)) ? "dark" : "light";
  }

  #options() {
    /** @param {string} name */
    const words = (name) => this.getAttribute(name)?.split(/[\s,]+/).filter(Boolean);
    /** @param {string} name */
    const flag = (name) => (this.getAttribute(name) ?? "false") !== "false";
    return { home, sliders: words("sliders"), faults: words("faults"), panels: words("panels") ?? [], editor: flag("editor"), autoplay: flag("autoplay"), loop: flag("loop"), step: parseInt(this.getAttribute("step") ?? "") || 1 };
  }

  async #content() {
    const [lesson, src] = [this.getAttribute("lesson"), this.getAttribute("src")];
    const child = this.querySelector("script[type='text/yaml']") ?? this.querySelector("pre > code") ?? this.querySelector("pre, code");
    if (src || !child || lesson) return (await get(src ?? `${home}lessons/${encodeURIComponent(lesson ?? "rolling-update")}.yaml`)).text();
    const copy = /** @type {Element} */ (child.cloneNode(true));
    copy.querySelectorAll("br").forEach((line) => line.replaceWith("\n"));
    return dedent(copy.textContent ?? "");
  }

  /** @param {string} name */
  #style(name) {
    return (this.#styles[name] ??= new Promise((done) => {
      this.#shadow.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: `${home}${name}.css`, onload: done, onerror: done }));
    }));
  }

  #ready() {
    return this.#loading ?? this.load(this.#text);
  }

  /** @param {string} [text] @returns {Promise<Summary[]>} */
  load(text) {
    return (this.#loading = this.#mount(text, ++this.#loads).catch((cause) => {
      const error = cause instanceof Error ? cause : new Error(String(cause));
      if (!this.#mounted) this.stop(`The rollout playground could not start: ${error.message}`);
      throw error;
    }));
  }

  /** @param {string | undefined} given @param {number} turn */
  async #mount(given, turn) {
    const options = this.#options();
    const isLight = !options.editor && options.panels.every((panel) => panel === "traffic") && !/^#v\d+=/.test(given ?? "");
    const styled = Promise.all(["theme", "stage", "parts", ...(isLight ? [] : ["panels"]), "embed"].map((name) => this.#style(name)));
    const [text, first] = await Promise.all([given ?? this.#content(), engine(isLight ? "light" : "page"), this.isConnected && styled]);
    const root = document.createElement("div");
    /** @param {Engine} module */
    const mount = (module) => module.mount(root, text, JSON.stringify(options), (json) => queueMicrotask(() => this.dispatchEvent(new CustomEvent("step", { detail: JSON.parse(json) }))));
    const mounted = /** @type {Mounted} */ (mount(first) ?? mount(await engine("page")));
    const summaries = JSON.parse(mounted.summaries());
    const unwanted = turn === this.#loads ? this.#mounted : mounted;
    if (turn === this.#loads) {
      this.#root.remove();
      [this.#root, this.#mounted, this.#text, this.#fallback.hidden] = [root, mounted, given, true];
      this.#shadow.append(root);
      this.#fit();
      mounted.show(this.#isVisible);
    }
    unwanted?.destroy();
    unwanted?.free();
    await new Promise((drawn) => setTimeout(drawn));
    return summaries;
  }

  /** Shows the fallback content, under a message. @param {string} message @param {string} [text] */
  stop(message, text) {
    const notice = Object.assign(document.createElement("p"), { role: "alert", textContent: message });
    this.#fallback.replaceChildren(notice, ...(text ? [Object.assign(document.createElement("pre"), { textContent: text })] : []), document.createElement("slot"));
    this.#root.remove();
    this.#sheet.replaceSync(":host{display:block}");
    [this.#mounted, this.#fallback.hidden] = [undefined, false];
  }

  /** The link is made on demand, by the module that the playground will need anyway. @param {Event} event */
  async #open(event) {
    event.preventDefault();
    const work = this.#mounted?.work() ?? "";
    const published = this.#mounted?.published() ?? "";
    const tab = open("");
    if (!tab) return;
    tab.opener = null;
    tab.location.href = `${home}index.html#${await engine("page").then((module) => module.fragment(work, published)).catch(() => "")}`;
  }

  /** @param {(mounted: Mounted) => void} act */
  async #drive(act) {
    await this.#ready().catch((error) => this.#mounted ?? Promise.reject(error));
    if (this.#mounted) act(this.#mounted);
  }

  play() { return this.#drive((mounted) => mounted.play()); }
  pause() { return this.#drive((mounted) => mounted.pause()); }
  step(by = 1) { return this.#drive((mounted) => mounted.step(by)); }
  /** @param {number} step */
  seek(step) { return this.#drive((mounted) => mounted.seek(Math.max(1, Math.min(step, 2 ** 30)))); }
}

if (!customElements.get("rollout-playground")) {
  customElements.define("rollout-playground", RolloutPlayground);
  const watcher = new MutationObserver(retheme);
  for (const element of [document.documentElement, document.body]) if (element) watcher.observe(element, { attributes: true });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", retheme);
  addEventListener("transitionend", (event) => event.propertyName === "color" && retheme());
  addEventListener("rollout-panic", (event) => connected.forEach((element) => element.stop("The rollout playground has stopped, which is a bug in it. This was the last text:", /** @type {CustomEvent<string>} */ (event).detail)));
}
