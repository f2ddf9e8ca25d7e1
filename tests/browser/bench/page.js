// What a person feels, in the page and in the element.
// A function that is given to `evaluate` runs in the browser, and can use nothing else of this file.

import { bundle, repeat, rollout } from "./inputs.js";
import { median } from "./report.js";

/** 1 to 15, out of order. */
const VALUES = repeat(15, (index) => 1 + ((index * 7) % 15));
const PLAYED_SECONDS = 4;

const button = (page, name) => page.getByRole("button", { name, exact: true }).first();
const slider = (page, name) => page.getByRole("slider", { name, exact: true });

async function openPage(open, replicas) {
  const page = await open("");
  await page.getByRole("textbox", { name: "replicas value" }).fill(String(replicas));
  await page.keyboard.press("Enter");
  return page;
}

async function openElement(open, replicas) {
  const page = await open("blank.html");
  await page.evaluate(
    (text) => document.body.appendChild(document.createElement("rollout-playground")).load(text),
    rollout({ size: replicas }),
  );
  return page;
}

/** Gives a control each value in turn, and times the script, style and layout up to the paint. */
async function timeInputs(control, values) {
  const times = await control.evaluate(async (control, values) => {
    const times = [];
    for (const value of values) {
      await new Promise((idle) => requestAnimationFrame(() => setTimeout(idle, 10)));
      const start = performance.now();
      control.value = value;
      control.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));

      // Yew renders in microtasks, and asking for a box then forces the layout.
      for (let turn = 0; turn < 20; turn++) await null;
      control.getBoundingClientRect();
      times.push(performance.now() - start);
    }
    return times;
  }, values);
  return median(times);
}

async function timeSeeking(page) {
  const control = slider(page, "Step");
  const last = Number(await control.getAttribute("max"));
  const steps = VALUES.map((value) => Math.ceil((last * value) / (VALUES.length + 1)));
  return timeInputs(control, steps);
}

/** Nothing where there is no editor. */
async function timeTyping(page) {
  const editor = page.getByRole("textbox", { name: "web.yaml" });
  if ((await editor.count()) === 0) return undefined;

  const text = await editor.inputValue();
  const edited = (value) => text.replace(/minReadySeconds: \d+/, `minReadySeconds: ${value}`);
  return timeInputs(editor, VALUES.map(edited));
}

async function framesPerSecond(page) {
  await button(page, "Back to the start").click();
  await button(page, "Play").click();
  return page.evaluate(async (seconds) => {
    const until = performance.now() + seconds * 1000;
    let frames = 0;
    while (performance.now() < until) {
      await new Promise(requestAnimationFrame);
      frames++;
    }
    return frames / seconds;
  }, PLAYED_SECONDS);
}

export async function interaction(open) {
  const rows = [];
  const measure = async (where, page) => {
    rows.push({
      where,
      seek: await timeSeeking(page),
      slider: await timeInputs(slider(page, "minReadySeconds"), VALUES),
      keystroke: await timeTyping(page),
      "frames/s": await framesPerSecond(page),
    });
    await page.close();
  };

  for (const size of [6, 100, 300, 1000, 10000]) {
    await measure(`page, ${size} replicas`, await openPage(open, size));
  }
  for (const size of [6, 100, 1000]) {
    await measure(`element, ${size} replicas`, await openElement(open, size));
  }
  return rows;
}

/**
 * Clicks a button, and waits for a paint at which nothing matches the selector `busy`, if it is given.
 * Gives the total time, and the longest time without a frame.
 */
function timeClick(page, name, busy) {
  return button(page, name).evaluate(async (button, busy) => {
    const start = performance.now();
    let lastPaint = start;
    let longest = 0;
    button.click();
    do {
      await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
      const now = performance.now();
      longest = Math.max(longest, now - lastPaint);
      lastPaint = now;
    } while (busy && document.querySelector(busy));
    return { total: lastPaint - start, longest };
  }, busy);
}

/** The time that each tool takes, by its name. */
async function timeTools(page, size) {
  const total = async (name) => (await timeClick(page, name)).total;
  const times = {};

  times["Compare four variants"] = await total("Compare");
  const map = await timeClick(page, "Find settings", "progress");
  times["Fill the map"] = map.total;
  times["Longest frame meanwhile"] = map.longest;
  await button(page, "Watch").click();

  times["Share"] = await total("Share");
  times["Export the animation"] = await total("Animated SVG");
  await button(page, "Close").click();

  await slider(page, "Step").press("End");
  times["A fault, with its diagnosis and fixes"] = await total("is never ready");

  await button(page, "Open YAML").click();
  await page.getByRole("textbox", { name: "Your YAML" }).evaluate((area, text) => {
    area.value = text;
    area.dispatchEvent(new InputEvent("input", { bubbles: true }));
  }, bundle(size));
  times["Import as many kB"] = await total("Roll it");
  return times;
}

export async function tools(open) {
  const rows = {};
  for (const size of [10, 100, 1000]) {
    const page = await openPage(open, size);
    for (const [name, time] of Object.entries(await timeTools(page, size))) {
      rows[name] ??= { "in the page": name };
      rows[name][`size ${size}`] = time;
    }
    await page.close();
  }
  return Object.values(rows);
}

function megabytes(page) {
  return page.evaluate(async () => {
    const { memory } = await window.wasmBindings.default();
    return memory.buffer.byteLength / 1e6;
  });
}

async function megabytesAfterEdits(page, count) {
  const values = repeat(count, (index) => 1 + (index % 10));
  await timeInputs(slider(page, "minReadySeconds"), values);
  return megabytes(page);
}

export async function memory(open) {
  const cases = [
    { size: 100, furtherEdits: 1000 },
    { size: 10000, furtherEdits: 30 },
  ];

  const rows = [];
  for (const { size, furtherEdits } of cases) {
    const page = await openPage(open, size);
    rows.push({
      "wasm memory, MB": `${size} replicas`,
      loaded: await megabytes(page),
      "after 20 edits": await megabytesAfterEdits(page, 20),
      "further edits": furtherEdits,
      "after those": await megabytesAfterEdits(page, furtherEdits),
    });
  }
  return rows;
}
