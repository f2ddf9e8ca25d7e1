import { test as base, expect } from "@playwright/test";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

/** Serves a folder on loopback under /some/path/, and `pages` from memory. */
export async function serve(folder, { headers = {}, pages = {} } = {}) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname
      .replace("/some/path/", "")
      .replace(/(^|\/)$/, "$1index.html");
    const body = pages[path] ?? (await readFile(join(folder, path)).catch(() => undefined));
    response.writeHead(body ? 200 : 404, {
      "content-type": TYPES[extname(path)] ?? "text/plain",
      "access-control-allow-origin": "*",
      ...headers,
    });
    response.end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  server.unref();
  return `http://127.0.0.1:${server.address().port}/some/path/`;
}

class Playground {
  constructor(page, address) {
    Object.assign(this, { page, address });
    this.narration = page.locator(".narration");
    this.summary = page.locator(".summary");
    this.terminal = page.getByRole("log");
  }

  async open(fragment = "") {
    await this.page.goto(this.address + fragment);
    await this.page.locator(".stage .drawing").first().waitFor();
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).first().click();
  }

  box(name) {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  async enter(name, text) {
    await this.box(name).fill(String(text));
    await this.box(name).press("Enter");
  }

  type(command) {
    return this.enter("Terminal", command);
  }

  async edit(file, from, to) {
    await this.box(file).fill((await this.box(file).inputValue()).replace(from, to));
  }

  async toEnd() {
    await this.page.getByRole("slider", { name: "Step" }).press("End");
  }

  goTo(words) {
    return this.page.locator(".steps button", { hasText: words }).first().click();
  }

  pods(state = "") {
    return this.page.locator(`.stage .pod${state}`);
  }
}

export const test = base.extend({
  address: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern to learn a fixture's needs.
    ({}, use) => Promise.resolve(process.env.SERVED_AT ?? serve(join(root, "dist"))).then(use),
    { scope: "worker" },
  ],
  app: async ({ page, address }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "request",
      (request) =>
        /^(http:\/\/127\.0\.0\.1|blob:|data:)/.test(request.url()) || faults.push(request.url()),
    );
    await use(new Playground(page, address));
    expect(faults).toEqual([]);
  },
});

export { expect };

export const manifest = (name, extra = "") => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  replicas: 3
  selector:
    matchLabels: {app: ${name}}
  template:
    metadata:
      labels: {app: ${name}}
    spec:
      containers:
      - name: app
        image: ${name}:v1
${extra}`;
