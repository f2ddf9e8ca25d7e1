import AxeBuilder from "@axe-core/playwright";
import { readFileSync } from "node:fs";
import { expect, root, test } from "./support.js";

const lessons = [
  ...readFileSync(`${root}/www/lessons/index.txt`, "utf8").matchAll(/^([\w-]+): (.*)/gm),
].map(([, name, title]) => ({ name, title }));

test("a lesson is predicted, pauses at its beats, is judged and remembered", async ({
  app,
  page,
}) => {
  await app.open("#lesson=rolling-update");
  await expect(app.summary).not.toContainText("to finish");
  await app.press("It starts one new pod beside the old ones");
  await expect(app.narration).toContainText("A pod's image is never swapped");
  await app.press("Continue");
  await expect(app.narration).toContainText("3 wanted, plus 1 of surge");
  await page.keyboard.press("PageDown");
  await expect(app.narration).toContainText("Waiting for a new pod");
  await app.toEnd();
  await expect(page.locator(".lesson")).toContainText("You were right");
  await app.enter("maxSurge value", 3);
  await expect(page.locator(".challenge")).toContainText("Solved");
  await page.getByRole("link", { name: /Next: maxSurge/ }).click();
  await page.locator("button.course", { hasText: "maxSurge" }).click();
  await expect(page.locator(".course-index li", { hasText: "beat by beat" })).toContainText("done");
  await app.open("#lesson=rolling-update&beat=4");
  await expect(app.narration).toContainText("floor of 3");
});

test("every lesson can be solved in the page", async ({ app, page }) => {
  test.slow();
  for (const { name, title } of lessons) {
    await app.open(`#lesson=${name}`);
    await expect(page.locator(".lesson h2")).toHaveText(title);
    await app.toEnd();
    await expect(page.locator(".diagnosis")).toHaveCount(
      name.startsWith("incident") ? 0 : await page.locator(".diagnosis").count(),
    );
    await app.press("Show the solution");
    await expect(page.locator(".solution")).toBeVisible();
    await expect(page.locator(".challenge")).toContainText("Solved");
  }
});

test("a destructive answer is refused, and the lesson can be started over", async ({
  app,
  page,
}) => {
  await app.open("#lesson=incident-quota");
  await app.type("kubectl delete deployment web");
  await expect(page.locator(".objection")).toContainText("The Deployment web was removed");
  await expect(page.locator(".challenge")).not.toContainText("Solved");
  await app.press("Start over");
  await expect(page.locator(".objection")).toHaveCount(0);
  await app.press("Show the solution");
  await expect(page.locator(".solution")).toContainText("kubectl patch quota");
});

for (const [name, flow] of Object.entries({
  "canary-by-pausing": "20% to v2",
  canary: "10% to v2",
  "weighted-canary": "5% to v2",
  "blue-green": "100% to v2",
  "ab-test": "staff (5%) → v2",
  shadow: "copy of 100%",
})) {
  test(`the ${name} strategy routes requests as it says`, async ({ app, page }) => {
    await app.open(`#lesson=${name}`);
    await app.toEnd();
    await expect(page.locator(".requests")).toContainText(flow);
  });
}

for (const colorScheme of ["light", "dark"]) {
  test(`no view has an accessibility violation, or scrolls sideways at 360 px, in ${colorScheme}`, async ({
    app,
    page,
  }) => {
    test.slow();
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const check = async (view) => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect
        .soft(
          violations.flatMap(({ id, nodes }) =>
            nodes.map(({ html }) => `${id}: ${html.slice(0, 120)}`),
          ),
          view,
        )
        .toEqual([]);
      await page.setViewportSize({ width: 360, height: 740 });
      await expect
        .poll(() => page.evaluate(() => document.documentElement.scrollWidth), view)
        .toBe(360);
      await page.setViewportSize({ width: 1440, height: 900 });
    };
    await app.open();
    await app.press("can’t be pulled");
    await app.toEnd();
    await app.type("kubectl get all");
    for (const button of [
      "Steps",
      "Status",
      "History",
      "Objects",
      "Events",
      "Cluster",
      "By node",
      "Compare",
      "Find settings",
      "Watch",
    ]) {
      await app.press(button);
      await check(button);
    }
    for (const button of [
      "Lessons and examples ▾",
      "Open YAML",
      "Keys, legend and terms",
      "Embed",
      "Share",
    ]) {
      await app.press(button);
      await check(button);
      await app.press("Close");
    }
    await page.keyboard.press("p");
    await check("presenting");
    await page.keyboard.press("p");
    for (const lesson of ["statefulset", "incident-node"]) {
      await app.open(`#lesson=${lesson}`);
      await page.locator(".lesson").waitFor();
      await check(lesson);
    }
  });
}
