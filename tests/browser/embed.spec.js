import AxeBuilder from "@axe-core/playwright";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, manifest, root, serve, test } from "./support.js";

let assets;
const scratch = () => mkdtempSync(join(tmpdir(), "rollout-"));
const loader = () => `<script type="module" src="${assets}embed.js"></script>`;

test.beforeAll(async () => {
  const [folder, packages] = [scratch(), join(root, "target/package")];
  execFileSync("npm", [
    "install",
    "--prefix",
    folder,
    join(
      packages,
      readdirSync(packages).find((name) => name.endsWith(".tgz")),
    ),
  ]);
  assets = await serve(join(folder, "node_modules/rollout-playground"));
});

/** A plain page on a second origin, under a strict policy. */
async function host(page, body) {
  const origin = new URL(assets).origin;
  const headers = {
    "content-security-policy": `default-src 'self' ${origin}; script-src 'self' ${origin} 'wasm-unsafe-eval'`,
  };
  const html = `<!doctype html><html lang="en"><title>Docs</title><link rel="stylesheet" href="host.css">${loader()}<main><h1>Docs</h1>${body}</main>`;
  const violations = [];
  page.on(
    "console",
    (message) =>
      message.text().includes("Content Security Policy") && violations.push(message.text()),
  );
  await page.goto(
    await serve(scratch(), {
      headers,
      pages: {
        "index.html": html,
        "host.css": ".night { color: #eee; background: #111 } .gap { height: 3000px }",
      },
    }),
  );
  return violations;
}

test("two lines give a live rollout, from the light module, within its reserved height", async ({
  app,
  page,
}) => {
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  const violations = await host(
    page,
    '<rollout-playground lesson="rolling-update" autoplay></rollout-playground>',
  );
  const element = page.locator("rollout-playground");
  const reserved = await element.boundingBox();
  await expect(app.narration).toContainText("Revision 2 is created with 1 pod");
  await app.enter("maxSurge value", 3);
  await element.evaluate((own) => own.seek(3));
  await expect(app.narration).toContainText("created with 3 pods");
  expect(await element.boundingBox()).toEqual(reserved);
  expect(await element.evaluate((own) => own.scrollHeight - own.clientHeight)).toBe(0);
  expect(requested.filter((url) => url.includes(".wasm")).sort()).toEqual([
    `${assets}light_bg.wasm`,
  ]);
  expect(violations).toEqual([]);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  const [tab] = await Promise.all([
    page.waitForEvent("popup"),
    page.getByRole("link", { name: /Open in the playground/ }).click(),
  ]);
  await expect(tab.getByRole("textbox", { name: "maxSurge value" })).toHaveValue("3");
});

test("its API loads, steps and reports, and agrees with the command line", async ({
  app,
  page,
}) => {
  await host(page, "<rollout-playground></rollout-playground>");
  const element = page.locator("rollout-playground");
  const load = (text) =>
    element.evaluate((own, text) => own.load(text).catch((error) => error.message), text);
  const files = [
    "tests/fixtures/format-1/scenario.yaml",
    ...readdirSync(`${root}/www/lessons`)
      .filter((name) => name.endsWith(".yaml"))
      .map((name) => `www/lessons/${name}`),
  ];
  for (const file of files) {
    const native = execFileSync(`${root}/target/release/rollout`, ["run", file, "--summary"], {
      cwd: root,
    }).toString();
    expect(await load(execFileSync("cat", [file], { cwd: root }).toString()), file).toEqual(
      native
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    );
  }
  expect(await load(manifest("shop"))).toMatchObject([
    { name: "shop", outcome: "complete", seconds: 9 },
  ]);
  expect(await load(manifest("shop").replace("replicas", "replica"))).toContain("line 6");
  const step = await element.evaluate(
    (own) =>
      new Promise(
        (told) => (own.addEventListener("step", (event) => told(event.detail)), own.step(2)),
      ),
  );
  expect(step).toMatchObject({ step: 3, kind: "grow", seconds: 0 });
  await expect(app.narration).toContainText("Step 3 of");
});

test("a run that is replaced is freed, even before it is drawn", async ({ page }) => {
  await host(page, "<rollout-playground></rollout-playground>");
  const megabytesAfterLoads = () =>
    page.locator("rollout-playground").evaluate(
      async (own, [text, assets]) => {
        for (let round = 0; round < 10; round++)
          await Promise.all([own.load(text), own.load(text)]);
        return (await (await import(`${assets}light.js`)).default()).memory.buffer.byteLength / 1e6;
      },
      [manifest("shop").replace("replicas: 3", "replicas: 1000"), assets],
    );
  const settled = await megabytesAfterLoads();
  // Ten runs that were kept would add over 50 MB. A heap that only fragments adds far less.
  expect(await megabytesAfterLoads()).toBeLessThan(settled + 35);
});

test("it is a good guest", async ({ page }) => {
  const inline = `<rollout-playground editor faults panels="chart terminal summary"><script type="text/yaml">\n${manifest("shop").replace(/^/gm, "    ")}</script></rollout-playground>`;
  const violations = await host(
    page,
    `${inline}<div class="gap"></div>${'<rollout-playground lesson="rolling-update" autoplay loop></rollout-playground>'.repeat(9)}`,
  );
  const [first, second] = [0, 1].map((index) => page.locator("rollout-playground").nth(index));
  await page.evaluate(
    () => (
      (window.keys = []),
      addEventListener("keydown", (event) => window.keys.push([event.key, event.defaultPrevented]))
    ),
  );
  await first.getByRole("textbox", { name: "Terminal" }).pressSequentially("k get rs\n");
  await expect(first.getByRole("log")).toContainText("DESIRED");
  await page.locator("h1").click();
  await page.keyboard.press("ArrowRight");
  expect(await page.evaluate(() => window.keys)).toEqual([["ArrowRight", false]]);
  await expect(second.locator(".narration")).toHaveCount(0);

  const background = () =>
    first.locator(".embed").evaluate((own) => getComputedStyle(own).backgroundColor);
  await page.evaluate(() => document.documentElement.classList.add("night"));
  await expect.poll(background).toBe("rgb(22, 29, 40)");
  await first.evaluate((own) => own.style.setProperty("--rollout-background", "rgb(1, 2, 3)"));
  await expect.poll(background).toBe("rgb(1, 2, 3)");

  await first.evaluate((own) => own.seek(4).then(() => document.querySelector("h1").before(own)));
  await first.getByRole("button", { name: "Step forward" }).click();
  await expect(first.locator(".narration")).toContainText("Step 5 of");

  await second.scrollIntoViewIfNeeded();
  await expect(second.locator(".narration")).toContainText("Step 3 of");
  await expect(first.locator(".narration")).toContainText("Step 5 of");
  await page.evaluate(() => scrollTo(0, 0));
  await page.waitForTimeout(1200);
  await page.evaluate(() => {
    window.calls = 0;
    for (const name of ["requestAnimationFrame", "setTimeout"]) window[name] = () => window.calls++;
  });
  await page.waitForTimeout(2500);
  expect(await page.evaluate(() => window.calls)).toBe(0);
  expect(violations).toEqual([]);
});

test("when it can't start, the fallback stays with a message", async ({ page }) => {
  await host(
    page,
    '<rollout-playground src="missing.yaml"><p>A picture of a rollout</p></rollout-playground>',
  );
  await expect(page.getByRole("alert")).toContainText("missing.yaml gave 404");
  await expect(page.getByText("A picture of a rollout")).toBeVisible();
});

test("after a panic, it says so and shows the text", async ({ page }) => {
  await host(page, "<rollout-playground></rollout-playground>");
  const element = page.locator("rollout-playground");
  await element.evaluate(async (own, text) => {
    await own.load(text);
    Node.prototype.insertBefore = Node.prototype.appendChild = () => {
      throw new Error("refused");
    };
    await own.seek(4);
  }, manifest("shop"));
  await expect(element.getByRole("alert")).toContainText("has stopped");
  await expect(element.locator("pre")).toContainText("image: shop:v2");
});

test("the page's snippet and iframe show what was on screen", async ({ app, page }) => {
  await app.open();
  await app.edit("web.yaml", "# rounds up", "# </script><b>");
  await app.goTo("Revision 2 grows from 2 to 3");
  await app.press("Embed");
  const html = `<!doctype html>${await app.box("Snippet").inputValue()}${await app.box("Iframe").inputValue()}`;
  await page.goto(await serve(scratch(), { pages: { "index.html": html } }));
  await expect(app.narration).toContainText("Revision 2 grows from 2 to 3");
  await page.locator("iframe").scrollIntoViewIfNeeded();
  await expect(page.frameLocator("iframe").locator(".narration")).toContainText(
    "Revision 2 grows from 2 to 3",
  );
});

function site(files, command, output) {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  execFileSync(command, ["build"], { cwd: folder, stdio: "pipe" });
  return serve(join(folder, output));
}

const chapter = (own) =>
  `# Rollouts\n\n<div><rollout-playground lesson="rolling-update"></rollout-playground></div>\n\n${own}\n`;
const FENCED = `<rollout-playground>\n\n\`\`\`yaml\n${manifest("shop")}\`\`\`\n\n</rollout-playground>`;
const SCRIPTED = `<div>\n<rollout-playground>\n<script type="text/yaml">\n${manifest("shop")}</script>\n</rollout-playground>\n</div>`;

async function behavesInSite(page, darken) {
  const [first, second] = [0, 1].map((index) => page.locator("rollout-playground").nth(index));
  await first.getByRole("textbox", { name: "maxSurge value" }).pressSequentially("s");
  await expect(first.getByRole("textbox", { name: "maxSurge value" })).toBeFocused();
  await expect(first.locator(".light")).toHaveCount(1);
  await page.evaluate(darken);
  await expect(first.locator(".dark")).toHaveCount(1);
  await second.scrollIntoViewIfNeeded();
  await expect(second.locator(".narration")).toContainText("Deployment shop runs 3 pods");
}

test("it works in mdBook", async ({ page }) => {
  await page.goto(
    await site(
      {
        "book.toml": "[book]\n",
        "theme/head.hbs": loader(),
        "src/SUMMARY.md": "- [Rollouts](index.md)\n",
        "src/index.md": chapter(FENCED),
      },
      "mdbook",
      "book",
    ),
  );
  await behavesInSite(page, () => document.querySelector("button.theme[id$=navy]").click());
});

test("it works in MkDocs Material", async ({ page }) => {
  const config = `site_name: Docs\ntheme:\n  name: material\n  font: false\n  palette: [{scheme: default}, {scheme: slate}]\nextra_javascript:\n- {path: "${assets}embed.js", type: module}\n`;
  await page.goto(
    await site({ "mkdocs.yml": config, "docs/index.md": chapter(SCRIPTED) }, "mkdocs", "site"),
  );
  await behavesInSite(page, () => document.body.setAttribute("data-md-color-scheme", "slate"));
});
