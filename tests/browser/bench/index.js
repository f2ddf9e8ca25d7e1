// `make bench`: the release wasm in Chromium, the native command and a peer, in one run.
// Arguments choose among the sections. docs/performance.md explains each figure.

import { chromium } from "@playwright/test";
import { cpus } from "node:os";
import { join } from "node:path";
import { root, serve } from "../support.js";
import { commands, features, growth, simulation } from "./engine.js";
import { interaction, memory, tools } from "./page.js";
import { table } from "./report.js";

/** Each takes `open`, and gives the rows of a table. */
const SECTIONS = { simulation, growth, features, commands, interaction, tools, memory };

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-background-networking"],
});
const address = await serve(join(root, "dist"), {
  // An isolated page gets a finer clock.
  headers: {
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-embedder-policy": "require-corp",
  },
  pages: { "blank.html": '<!doctype html><script type="module" src="embed.js"></script>' },
});

async function open(path) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(120_000);
  await page.goto(address + path);
  return page;
}

const hardware = `${cpus().length} × ${cpus()[0].model}`;
const software = `Chromium ${browser.version()}, Node ${process.version}`;
console.log(`${hardware}, ${software}. Times are medians, in ms.`);

const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(SECTIONS)) {
  const rows = await SECTIONS[name](open);
  console.log(`\n## ${name}\n\n${table(rows)}`);
  await Promise.all(browser.contexts().map((context) => context.close()));
}
await browser.close();
