// What a person feels, in the page and in the element.

import { bundle, median, rollout } from "./inputs.js";

const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();

async function withReplicas(open, replicas) {
  const page = await open("");
  await page.getByRole("textbox", { name: "replicas value" }).fill(String(replicas));
  await page.keyboard.press("Enter");
  return page;
}

/** Gives a control each value in turn, and times the script, style and layout up to the paint. */
async function edits(control, values) {
  const times = await control.evaluate(async (control, values) => {
    const [times, text] = [[], control.value];
    for (const value of values) {
      await new Promise((idle) => requestAnimationFrame(() => setTimeout(idle, 10)));
      const start = performance.now();
      control.value = control.matches("textarea") ? text.replace(/minReadySeconds: \d+/, `minReadySeconds: ${value}`) : value < 1 ? Math.ceil(value * control.max) : value;
      control.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));
      for (let turn = 0; turn < 20; turn++) await null;
      control.getBoundingClientRect();
      times.push(performance.now() - start);
    }
    return times;
  }, values);
  return median(times);
}

const framesPerSecond = (page) =>
  page.evaluate(async () => {
    let frames = 0;
    for (const until = performance.now() + 4000; performance.now() < until; frames++) await new Promise(requestAnimationFrame);
    return frames / 4;
  });

export async function interaction(open) {
  const rows = [];
  const values = Array.from({ length: 15 }, (_, index) => 1 + ((index * 7) % 15));
  const measure = async (name, page) => {
    const slider = (name) => page.getByRole("slider", { name, exact: true });
    const editor = page.getByRole("textbox", { name: "web.yaml" });
    const row = { where: name, seek: await edits(slider("Step"), values.map((value) => value / 16)), slider: await edits(slider("minReadySeconds"), values) };
    row.keystroke = (await editor.count()) ? await edits(editor, values) : undefined;
    await press(page, "Back to the start");
    await press(page, "Play");
    rows.push({ ...row, "frames/s": await framesPerSecond(page) });
    await page.close();
  };
  for (const size of [6, 100, 300, 1000, 10000]) await measure(`page, ${size} replicas`, await withReplicas(open, size));
  for (const size of [6, 100, 1000]) {
    const page = await open("blank.html");
    await page.evaluate((text) => document.body.appendChild(document.createElement("rollout-playground")).load(text), rollout({ size }));
    await measure(`element, ${size} replicas`, page);
  }
  return rows;
}

/** Clicks a button, and waits for a paint at which `selector` matches nothing. Also gives the longest time without a frame. */
const timed = (page, name, selector = "none") =>
  page.getByRole("button", { name, exact: true }).first().evaluate(async (button, selector) => {
    const start = performance.now();
    let [last, longest] = [start, 0];
    button.click();
    do {
      await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
      [last, longest] = [performance.now(), Math.max(longest, performance.now() - last)];
    } while (document.querySelector(selector));
    return { total: last - start, longest };
  }, selector);

export async function tools(open) {
  const rows = {};
  for (const size of [10, 100, 1000]) {
    const page = await withReplicas(open, size);
    const note = (name, time) => ((rows[name] ??= { "in the page": name })[`size ${size}`] = time);
    note("Compare four variants", (await timed(page, "Compare")).total);
    const map = await timed(page, "Find settings", "progress");
    note("Fill the map", map.total);
    note("Longest frame meanwhile", map.longest);
    await press(page, "Watch");
    note("Share", (await timed(page, "Share")).total);
    note("Export the animation", (await timed(page, "Animated SVG")).total);
    await press(page, "Close");
    await page.getByRole("slider", { name: "Step" }).press("End");
    note("A fault, with its diagnosis and mends", (await timed(page, "is never ready")).total);
    await press(page, "Open YAML");
    await page.getByRole("textbox", { name: "Your YAML" }).evaluate((area, text) => {
      area.value = text;
      area.dispatchEvent(new InputEvent("input", { bubbles: true }));
    }, bundle(size));
    note("Import as many kB", (await timed(page, "Roll it")).total);
    await page.close();
  }
  return Object.values(rows);
}

export async function memory(open) {
  const megabytes = (page) => page.evaluate(() => window.wasmBindings.default().then(({ memory }) => memory.buffer.byteLength / 1e6));
  const rows = [];
  for (const [size, count] of [[100, 1000], [10000, 30]]) {
    const page = await withReplicas(open, size);
    const turn = (count) => edits(page.getByRole("slider", { name: "minReadySeconds" }), Array.from({ length: count }, (_, index) => 1 + (index % 10)));
    const row = { "wasm memory, MB": `${size} replicas`, loaded: await megabytes(page) };
    row["after 20 edits"] = await turn(20).then(() => megabytes(page));
    rows.push({ ...row, "further edits": count, "after those": await turn(count).then(() => megabytes(page)) });
  }
  return rows;
}
