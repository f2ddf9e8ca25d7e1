// A person's text is never changed or lost without a word.
import { readFile } from "node:fs/promises";
import { inflateSync } from "node:zlib";
import { expect, manifest, test } from "./support.js";

const SECRET =
  "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  password: hunter2 # was hunter1\n";
const EDIT_WEB = "kubectl edit deployment.apps/web";

test("a real manifest rolls", async ({ app }) => {
  await app.open();
  await app.press("Open YAML");
  await app.box("Your YAML").fill(manifest("shop"));
  await app.press("Roll it");
  await expect(app.pods(".available.c1")).toHaveCount(3, { timeout: 60_000 });
  await expect(app.summary).toContainText("complete");
});

test("Open YAML blanks a Secret at once, and never shows it again", async ({ app, page }) => {
  await app.open();
  await app.press("Open YAML");
  await app.box("Your YAML").fill([manifest("api"), SECRET, manifest("jobs")].join("---\n"));
  await expect(app.box("Your YAML")).toHaveValue(/password: ""/);
  await expect(page.locator(".notice")).toContainText("Secrets were blanked");
  await app.press("Roll it");
  await app.press("Roll api");
  await app.press("Open YAML");
  await expect(app.box("Your YAML")).not.toHaveValue(/hunter/);
});

test("a Secret that is pasted into the editor or the terminal is blanked there, visibly", async ({
  app,
  page,
}) => {
  await app.open();
  await app.edit("web.yaml", /$/, `---\n${SECRET}`);
  await expect(app.box("web.yaml")).toHaveValue(/image: web:v2[^]*password: ""/);
  await expect(page.locator(".notice")).toContainText("Secrets were blanked");
  await app.type(`kubectl apply -f - <<EOF\n${SECRET}EOF`);
  await expect(app.terminal).toContainText("Secrets were blanked");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("hunter");
});

test("a draft stays with its object, and saving it keeps later changes", async ({ app }) => {
  await app.open();
  await app.toEnd();
  await app.type("kubectl edit deploy/web");
  await app.edit(EDIT_WEB, "image: web:v2", "image: web:v9");
  await app.type("kubectl set env deploy/web MODE=fast");
  await expect(app.box(EDIT_WEB)).toHaveValue(/web:v9/);
  await app.type("kubectl edit node node-1");
  await expect(app.box("kubectl edit node/node-1")).toHaveValue(/kind: Node/);
  await app.press("Cancel");
  await app.type("kubectl edit deploy/web");
  await expect(app.box(EDIT_WEB)).toHaveValue(/web:v9/);
  await app.press("Save");
  await app.type(
    "kubectl get deploy web -o jsonpath='{.spec.template.spec.containers[0].image} {.spec.template.spec.containers[0].env[0].value}'",
  );
  await expect(app.terminal).toContainText("web:v9 fast");
});

test("a draft conflicts with a later change to the same field, and is kept", async ({
  app,
  page,
}) => {
  await app.open();
  await app.toEnd();
  await app.type("kubectl edit deploy/web");
  await app.edit(EDIT_WEB, /\n {2}replicas: 6/, "\n  replicas: 2");
  await app.type("kubectl scale deploy/web --replicas=9");
  await app.press("Save");
  await expect(page.locator(".notice")).toContainText(
    "has been modified since you opened it, at spec.replicas",
  );
  await expect(app.box(EDIT_WEB)).toHaveValue(/replicas: 2/);
  await app.press("Save");
  await expect(page.locator(".steps")).toContainText("You scale web from 9 to 2");
});

test("starting the next rollout keeps a typed script, and says so", async ({ app, page }) => {
  await app.open();
  await app.press("Script");
  await app.edit("Script", /$/, "kubectl scale deploy/web --replicas=9");
  await app.press("web.yaml");
  await app.press("Make it running");
  await expect(page.locator(".notice")).toContainText("earlier lines are kept");
  await app.press("Script");
  await expect(app.box("Script")).toHaveValue(
    "kubectl apply -f web.yaml\n# kubectl scale deploy/web --replicas=9\n",
  );
});

test("a copy that the browser refuses offers the text", async ({ app, page }) => {
  await page.addInitScript(() => {
    navigator.clipboard.writeText = () => Promise.reject(new Error("denied"));
  });
  await app.open();
  await app.press("Share");
  await app.press("Copy the link");
  await expect(app.box("Text to copy")).toHaveValue(await app.box("Link").inputValue());
  await expect(app.box("Text to copy")).toBeFocused();
  await expect(page.getByText("Copied.")).toHaveCount(0);
});

test("Share shows exactly what leaves, and sends private text only when it is told to", async ({
  app,
  page,
}) => {
  await app.open();
  await app.edit(
    "web.yaml",
    "image: web:v2",
    "image: web:v2 # typed-comment\n        args: [typed-argument]",
  );
  await app.toEnd();
  await app.type("kubectl set env deploy/web KEY=typed-value");
  const linked = async () =>
    inflateSync(
      Buffer.from((await app.box("Link").inputValue()).split("#v1=")[1], "base64url"),
    ).toString();

  await app.press("Share");
  const shown = await app.box("What leaves").inputValue();
  expect(shown).toMatch(/KEY=redacted-\d/);
  expect(shown + (await linked())).not.toContain("typed-");
  const [download] = await Promise.all([page.waitForEvent("download"), app.press("Scenario file")]);
  expect(await readFile(await download.path(), "utf8")).toBe(shown);

  await page.getByRole("switch", { name: "Send it as written" }).click();
  await expect(app.box("What leaves")).toHaveValue(
    /typed-comment[^]*typed-argument[^]*typed-value/,
  );
  expect(await linked()).toContain("typed-value");
  await app.press("Close");
  await app.press("Share");
  await expect(page.getByRole("switch")).not.toBeChecked();
});

test("text at the prompt and in Open YAML survives a reload", async ({ app, page }) => {
  await app.open("#example=deployment");
  await app.box("Terminal").fill("kubectl scale deploy/w");
  await app.press("Open YAML");
  await app.box("Your YAML").fill("kind: Deploym");
  await page.reload();

  await expect(app.box("Terminal")).toHaveValue("kubectl scale deploy/w");
  await app.press("Open YAML");
  await expect(app.box("Your YAML")).toHaveValue("kind: Deploym");
});
