import { expect, manifest, test } from "./support.js";

const SECRET =
  "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {password: hunter2}\n";
const ENV = "        env:\n        - {name: TOKEN, value: private-value}\n";

test("a file is imported, a workload chosen, and nothing private is kept or shared", async ({
  app,
  page,
}) => {
  await app.open();
  await app.press("Open YAML");
  const text = [
    manifest("api", ENV),
    SECRET,
    manifest("old").replace("apps/v1", "extensions/v1beta1"),
    manifest("jobs"),
  ].join("---\n");
  await page.getByLabel("Pick files").setInputFiles({
    name: "all.yaml",
    mimeType: "text/yaml",
    buffer: Buffer.from(`\ufeff${text}`, "utf16le"),
  });
  await expect(page.locator(".candidates")).toContainText("serves Deployment as apps/v1");
  await app.press("Roll api");
  await expect(app.box("next.yaml")).toHaveValue(/image: api:v2/);
  await expect(app.summary).toContainText("complete");
  await app.press("Cluster");
  await expect(page.locator(".files")).toContainText("3 nodes with CPU and memory to spare");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("hunter2");

  await app.press("Open YAML");
  await app.box("Your YAML").fill(manifest("api", ENV).replace("api:v1", "api:v7"));
  await app.press("Roll it");
  await app.press("Use as the next version");
  await expect(page.locator(".steps")).toContainText("You set the image to api:v7");
  await app.press("Embed");
  await expect(app.box("Snippet")).toHaveValue(/redacted-1/);
  await expect(app.box("Snippet")).not.toHaveValue(/private-value/);
});

test("variants share a playhead and a fault", async ({ app, page }) => {
  await app.open();
  await app.press("Compare");
  await expect(page.locator("tbody tr")).toHaveText([
    /complete90 s5 of 6/,
    /complete90 s6 of 6/,
    /complete45 s5 of 6/,
    /complete19 s0 of 6/,
  ]);
  await page.getByRole("slider", { name: "Time" }).press("End");
  await expect(page.locator(".lane .pod.available.c1")).toHaveCount(24);
  await app.press("can’t be pulled");
  await expect(page.locator("tbody .outcome")).toHaveText(Array(4).fill("stuck"));
  await app.enter("Settings of variant 1", "maxSurge=0 maxUnavailable=0");
  await expect(page.locator(".lane").first()).toContainText("may not be 0");
});

test("the map finds settings within limits, and opens them on the stage", async ({ app, page }) => {
  await app.open();
  await app.press("Find settings");
  await expect(page.locator(".map button")).toHaveCount(49);
  await app.enter("Keep available at least", "100%");
  await app.enter("Extra pods at most", 6);
  await expect(page.locator(".answer")).toContainText("maxSurge 6, maxUnavailable 0");
  await app.press("Copy the diff");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(
    "+      maxSurge: 6 # rounds up",
  );
  await app.enter("Finish within", 5);
  await expect(page.locator(".answer")).toContainText("Every cell breaks the limit on time");
  await page.getByRole("button", { name: /^maxSurge 2, maxUnavailable 3/ }).click();
  await expect(app.box("maxUnavailable value")).toHaveValue("3");
});

test("a link restores the step and the picture, and opening one destroys no work", async ({
  app,
  page,
}) => {
  await app.open();
  await app.enter("replicas value", 4);
  await app.goTo("Revision 1 shrinks");
  await page.waitForTimeout(1000);
  const picture = await page.locator(".stage").innerHTML();
  await app.press("Share");
  const link = await app.box("Link").inputValue();
  await app.press("Close");
  await app.enter("replicas value", 8);
  await page.goto(link);
  await expect(app.box("replicas value")).toHaveValue("4");
  await expect
    .poll(async () => (await page.locator(".stage").innerHTML()).replace(/<[^>]*>/g, ""))
    .toBe(picture.replace(/<[^>]*>/g, ""));
  await app.enter("replicas value", 2);
  await page.goBack();
  await expect(app.box("replicas value")).toHaveValue("4");
  await page.goBack();
  await expect(app.box("replicas value")).toHaveValue("8");
  await page.goto(link.slice(0, -20));
  await expect(page.locator(".notice")).toContainText("cut off");
});

test("markup in a scenario stays text", async ({ app, page }) => {
  await app.open();
  await app.press("Open YAML");
  const markup = "<img src=x onerror=alert(1)>";
  const files = { "a.yaml": manifest("web").replace("web:v1", JSON.stringify(markup)) };
  await app
    .box("Your YAML")
    .fill(
      JSON.stringify(
        { title: markup, lesson: { intro: markup }, files, script: "kubectl apply -f a.yaml" },
        null,
        1,
      ),
    );
  await app.press("Roll it");
  await app.toEnd();
  await expect(page.locator(".lesson")).toContainText(markup);
  await app.press("Share");
  const [download] = await Promise.all([page.waitForEvent("download"), app.press("Animated SVG")]);
  const svg = Buffer.concat(await (await download.createReadStream()).toArray()).toString();
  expect(
    await page.evaluate(
      (svg) =>
        new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("img, parsererror")
          ?.outerHTML,
      svg,
    ),
  ).toBeUndefined();
  await expect(page.locator("img")).toHaveCount(0);
});
