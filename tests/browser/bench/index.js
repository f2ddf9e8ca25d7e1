// `make bench`: the release wasm in Chromium, the native command and a peer, in one run.
// Arguments choose among the sections. docs/performance.md explains each figure.

import { chromium } from "@playwright/test";
import { cpus } from "node:os";
import { join } from "node:path";
import { root, serve } from "../support.js";
import { commands, features, growth, simulation } from "./engine.js";
import { interaction, memory, tools } from "./page.js";

const sections = { simulation, growth, features, commands, interaction, tools, memory };
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-background-networking"] });
// An isolated page gets a finer clock.
const headers = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
const address = await serve(join(root, "dist"), { headers, pages: { "blank.html": '<!doctype html><script type="module" src="embed.js"></script>' } });

async function open(path) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(120_000);
  await page.goto(address + path);
  return page;
}

console.log(`${cpus().length} × ${cpus()[0].model}, Chromium ${browser.version()}, Node ${process.version}. Times are medians, in ms.`);
for (const name of wanted) {
  const rows = await sections[name](open);
  const shown = (value) => (typeof value === "number" ? Number(value.toPrecision(value < 1000 ? 3 : 21)).toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0 }) : (value ?? "–"));
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const lines = [columns, columns.map((_, index) => (index ? "--:" : "---")), ...rows.map((row) => columns.map((column) => shown(row[column])))];
  console.log(`\n## ${name}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
  await Promise.all(browser.contexts().map((context) => context.close()));
}
await browser.close();
