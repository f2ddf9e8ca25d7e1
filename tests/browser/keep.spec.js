import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { expect, manifest, root, test } from "./support.js";

const fixture = (name) => readFile(join(root, "tests/fixtures/format-1", name), "utf8");
const stored = (page) => page.evaluate(() => Object.entries(localStorage).sort());
const names = (page) => page.locator(".piece .name");

async function startWork(app) {
  await app.open("#example=deployment");
  await app.edit("web.yaml", "replicas: 6", "replicas: 5");
  await expect(app.page).toHaveURL(/#work=/);
}

/** Opens the same address in another tab. A deaf tab hears no storage events, as if they had yet to arrive. */
async function anotherTab(app, { deaf = false } = {}) {
  const page = await app.page.context().newPage();
  if (deaf)
    await page.addInitScript(() =>
      addEventListener("storage", (event) => event.stopImmediatePropagation()),
    );
  const other = new app.constructor(page, app.address);
  await other.open(new URL(app.page.url()).hash);
  return other;
}

async function deleteWork(app, name) {
  await app.press("My work");
  app.page.once("dialog", (question) => question.accept());
  await app.press(`Delete ${name}`);
  await app.press("Close");
}

test("a half-typed Secret is reloaded as it was typed", async ({ app, page }) => {
  await app.open();
  await app.box("web.yaml").press("Control+End");
  await page.keyboard.type("---\napiVersion: v1\nkind: Secret");
  const typed = await app.box("web.yaml").inputValue();
  expect(typed).toMatch(/kind: Deployment[^]*kind: Secret$/);
  await page.reload();
  await expect(app.box("web.yaml")).toHaveValue(typed);
});

test("broken work is saved whole, reopens with its problem, and can be fixed", async ({
  app,
  page,
}) => {
  await app.open();
  await app.press("Open YAML");
  await app
    .box("Your YAML")
    .fill(manifest("api", "        env: [{name: TOKEN, value: private-value}]\n"));
  await app.press("Roll it");
  await app.edit("next.yaml", "replicas: 3", "replicas: [3");
  const broken = await app.box("next.yaml").inputValue();

  await app.press("My work");
  const download = page.waitForEvent("download");
  await app.press("Save the scenario");
  const file = await readFile(await (await download).path(), "utf8");
  expect(file).toContain(broken.replace(/^(?=.)/gm, "    "));
  await app.press("Close");

  await app.press("Compare");
  await page.reload();
  await expect(app.box("next.yaml")).toHaveValue(broken);
  await expect(page.locator(".files .problems")).toContainText("Line");
  await app.edit("next.yaml", "replicas: [3", "replicas: 3");
  await expect(page.locator(".files .problems")).toBeEmpty();
  await expect(app.summary).toContainText("complete");
});

test("an untouched tab writes nothing when it plays, reloads or closes", async ({ app, page }) => {
  await startWork(app);
  const other = await anotherTab(app, { deaf: true });
  await app.edit("web.yaml", "replicas: 5", "replicas: 4");
  const before = await stored(page);

  await other.toEnd();
  await other.page.reload();
  await expect(other.box("web.yaml")).toHaveValue(/replicas: 4/);
  await other.page.close({ runBeforeUnload: true });
  await page.reload();
  await expect(app.box("web.yaml")).toHaveValue(/replicas: 4/);
  expect(await stored(page)).toEqual(before);
});

test("two tabs follow each other's edits", async ({ app, page }) => {
  await startWork(app);
  const other = await anotherTab(app);
  await app.edit("web.yaml", "replicas: 5", "replicas: 4");
  await expect(other.box("web.yaml")).toHaveValue(/replicas: 4/);
  await other.edit("web.yaml", "replicas: 4", "replicas: 2");
  await expect(app.box("web.yaml")).toHaveValue(/replicas: 2/);
  await app.press("My work");
  await expect(names(page)).toHaveCount(1);
});

test("a conflict keeps both versions", async ({ app, page }) => {
  await startWork(app);
  const other = await anotherTab(app, { deaf: true });
  await app.edit("web.yaml", "replicas: 5", "replicas: 4");
  await expect.poll(async () => String(await stored(other.page))).toContain("replicas: 4");
  await other.edit("web.yaml", "replicas: 5", "replicas: 3");
  await other.edit("web.yaml", "replicas: 3", "replicas: 2");
  await expect(other.page.locator(".news")).toContainText("“A rolling update (copy)”");

  await Promise.all([page.reload(), other.page.reload()]);
  await expect(app.box("web.yaml")).toHaveValue(/replicas: 4/);
  await expect(other.box("web.yaml")).toHaveValue(/replicas: 2/);
});

test("variants on an unedited example survive a reload, and looking at them stores nothing", async ({
  app,
  page,
}) => {
  await app.open();
  await app.press("Compare");
  await expect(page.locator(".lane")).toHaveCount(4);
  expect(await stored(page)).toEqual([]);
  await app.enter("Settings of variant 2", "maxSurge=3");
  await page.reload();
  await expect(app.box("Settings of variant 2")).toHaveValue("maxSurge=3");
  await expect(page.locator(".lane")).toHaveCount(4);
});

test("limits on an unedited example survive a reload", async ({ app, page }) => {
  await app.open();
  await app.press("Find settings");
  await app.enter("Keep available at least", "100%");
  await page.reload();
  await expect(app.box("Keep available at least")).toHaveValue("100%");
});

test("work that is deleted while open stays deleted, until an edit starts a new piece", async ({
  app,
  page,
}) => {
  await startWork(app);
  const address = page.url();
  const other = await anotherTab(app);
  await deleteWork(app, "A rolling update");
  await expect(other.page.locator(".news")).toContainText("was deleted");

  await page.reload();
  await expect(page.locator(".notice")).toContainText("was deleted");
  await app.press("My work");
  await expect(page.getByRole("dialog")).toContainText("Nothing yet");

  await other.edit("web.yaml", "replicas: 5", "replicas: 4");
  await expect(other.page).not.toHaveURL(address);
  await expect(names(page)).toHaveText(["A rolling update"]);
});

test("My work has distinct names, dates and renaming, and opens a piece", async ({ app, page }) => {
  await startWork(app);
  await app.open("#example=deployment");
  await expect(app.box("web.yaml")).toHaveValue(/replicas: 6/);
  await app.edit("web.yaml", "replicas: 6", "replicas: 2");
  await app.press("My work");
  await expect(names(page)).toHaveText(["A rolling update 2 open", "A rolling update"]);
  await expect(page.locator(".piece time").first()).toHaveText(/Edited .*\d{4}/);

  await app.press("Rename A rolling update");
  await app.enter("Name", "A rolling update 2");
  await expect(page.getByRole("dialog")).toContainText("already called");
  await app.enter("Name", "Five pods");
  await page.reload();
  await app.press("My work");
  await page.getByRole("link", { name: "Five pods" }).click();
  await expect(app.box("web.yaml")).toHaveValue(/replicas: 5/);
});

test("a link from Compare opens paused at its moment, and a reload keeps the moment", async ({
  app,
  page,
}) => {
  const time = page.locator("time.counter");
  const expectMoment = async (moment) => {
    await expect(page.locator(".compare .play")).toHaveText("Play");
    await expect(time).toHaveText(moment);
  };
  await app.open();
  await app.press("Compare");
  await app.enter("Settings of variant 1", "maxSurge=3");
  await page.getByRole("slider", { name: "Time" }).fill("12");
  const moment = await time.innerText();
  expect(moment).not.toBe("0 s");
  await page.reload();
  await expectMoment(moment);

  await app.press("Share");
  const link = await app.box("Link").inputValue();
  await page.goto("about:blank");
  await page.goto(link);
  await expectMoment(moment);
  await page.reload();
  await expectMoment(moment);
});

test("a kubectl edit draft survives a reload, and stays out of links", async ({ app, page }) => {
  await app.open();
  await app.type("kubectl edit deploy/web");
  const draft = page.getByRole("textbox", { name: /^kubectl edit/ });
  await draft.fill((await draft.inputValue()).replace("  replicas: 6", "  replicas: 2 # unsaved"));
  await page.reload();
  await page.getByRole("button", { name: /^kubectl edit/ }).click();
  await expect(draft).toHaveValue(/replicas: 2 # unsaved/);

  await app.press("Share");
  const link = await app.box("Link").inputValue();
  expect(inflateSync(Buffer.from(link.split("#v1=")[1], "base64url")).toString()).not.toContain(
    "unsaved",
  );
});

test("work and links in format 1 open whole, and opening changes nothing", async ({
  app,
  page,
}) => {
  const work = await fixture("work.json");
  const [lesson] = (await readFile(join(root, "www/lessons/index.txt"), "utf8")).match(
    /^[\w-]+(?=: )/m,
  );
  const items = { "work.1700000000000": work, latest: "1700000000000", [`done.${lesson}`]: "1" };
  await app.open();
  await page.evaluate(
    (all) =>
      all.forEach(([key, value]) => localStorage.setItem(`rollout-playground.${key}`, value)),
    Object.entries(items),
  );
  const before = await stored(page);

  for (const fragment of ["", (await fixture("link.txt")).trim()]) {
    await page.goto("about:blank");
    await app.open(fragment);
    await expect(page.getByRole("slider", { name: "Step" })).toHaveValue("5");
    await expect(page.getByRole("button", { name: "Status", exact: true })).toHaveAttribute(
      "aria-pressed",
      "true",
    );
  }
  await app.press("My work");
  await expect(page.locator(".piece")).toContainText(/Every key of format 1.*2023/);
  await app.press("Close");
  await page.locator("header .course").click();
  await expect(page.locator(".course-index .tag")).toHaveText(["done"]);
  expect(await stored(page)).toEqual(before);
});

test("the header fits on a laptop and on a phone", async ({ app, page }) => {
  await app.open();
  for (const width of [1600, 1410, 1280, 1190, 360]) {
    await page.setViewportSize({ width, height: 800 });
    const boxes = await page
      .locator("header :is(h1, a, button):visible")
      .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
    const overlap = (a, b) =>
      a !== b &&
      a.left < b.right - 1 &&
      b.left < a.right - 1 &&
      a.top < b.bottom - 1 &&
      b.top < a.bottom - 1;
    expect(
      boxes.filter(
        (box) => box.left < 0 || box.right > width || boxes.some((other) => overlap(box, other)),
      ),
      `${width} px`,
    ).toEqual([]);
  }
});
