import { expect, manifest, test } from "./support.js";

test("it plays by itself, and responds to a slider, typing, a fault, undo and stepping back", async ({
  app,
  page,
}) => {
  await app.open();
  await expect(app.narration).toContainText("Revision 2 is created with 2 pods");
  await app.goTo("Revision 2 is created");

  const slider = await page.getByRole("slider", { name: "maxSurge" }).boundingBox();
  await page.mouse.move(slider.x + slider.width * 0.28, slider.y + 12);
  await page.mouse.down();
  await page.mouse.move(slider.x + slider.width, slider.y + 12, { steps: 5 });
  await page.mouse.up();
  await expect(app.box("web.yaml")).toHaveValue(/maxSurge: 100% # rounds up/);
  await expect(app.narration).toContainText("Revision 2 is created with 6 pods");

  await app.edit("web.yaml", "maxSurge: 100%", "maxSurge: 1");
  await expect(page.getByRole("slider", { name: "maxSurge" })).toHaveValue("1");
  await expect(page.locator(".budget")).toContainText("at most 7 requested");

  await app.press("can’t be pulled");
  await expect(app.summary).toContainText("stuck");
  await app.goTo("can't pull");
  await expect(app.pods(".failing")).toHaveCount(2);
  await expect(page.locator(".diagnosis")).toContainText("5 available, 5 required");
  await app.goTo("Waiting");
  await app.goTo("has stopped");
  await expect(app.narration).toContainText("are skipped");

  await app.press("Undo");
  await expect(page.locator(".notice")).toContainText("kubectl rollout undo deployment/web");
  await expect(app.summary).toContainText("complete");
  await app.goTo("You roll web back");
  await app.press("Step forward");
  await expect(app.narration).toContainText("Revision 1 comes back as revision 3");
  await app.press("Step back");
  await app.press("Step back");
  await expect(app.narration).toContainText("has stopped");
});

test("a card travels from the old column to the new one, and back", async ({ app, page }) => {
  await app.open();
  await app.goTo("Revision 1 shrinks from 6 to 5");
  await expect(app.pods(".lifted")).toHaveCount(0);
  await expect(app.pods()).toHaveCount(8);
  const [old, next] = await Promise.all(
    [0, 1].map((index) => page.locator(".column .tint").nth(index).boundingBox()),
  );
  const flight = (label) =>
    page.evaluate(async (label) => {
      const places = [];
      document.querySelector(`[aria-label="${label}"]`).click();
      for (
        const until = performance.now() + 1000;
        performance.now() < until;
        await new Promise(requestAnimationFrame)
      ) {
        const box = document.querySelector('[data-pod="8"]')?.getBoundingClientRect();
        if (box) places.push(box.x + box.width / 2);
      }
      return places;
    }, label);
  const forward = await flight("Step forward");
  expect(forward[0]).toBeLessThan(old.x + old.width);
  expect(forward.at(-1)).toBeGreaterThan(next.x);
  expect(new Set(forward).size).toBeGreaterThan(3);
  const back = await flight("Step back");
  expect(back[0]).toBeGreaterThan(next.x);
  expect(back.at(-1)).toBeLessThan(back[0] - 100);
  await expect(app.pods()).toHaveCount(8);
});

test("mistakes are shown at their line, and nothing is lost", async ({ app, page }) => {
  await app.open();
  await app.enter("maxSurge value", 0);
  await app.enter("maxUnavailable value", 0);
  await expect(page.locator(".files .problems")).toContainText(
    "Line 11: spec.strategy.rollingUpdate.maxUnavailable",
  );
  await expect(app.summary).toContainText("invalid");
  await app.enter("maxUnavailable value", 1);
  await expect(app.summary).toContainText("complete");

  await app
    .box("web.yaml")
    .evaluate((area) =>
      area.setSelectionRange(...Array(2).fill(area.value.indexOf("\n  minReady"))),
    );
  await app.box("web.yaml").press("Enter");
  await app.box("web.yaml").pressSequentially("paus");
  await expect(page.locator(".line.error")).toHaveText("  paus");
  await expect(page.locator(".files .problems")).toContainText("Line 7");
  await expect(page.locator(".stage-card")).toContainText("Last good run");
  await page.reload();
  await expect(app.box("web.yaml")).toHaveValue(/ {2}paus\n/);
});

test("the editor undoes, and marks a failing script line", async ({ app, page }) => {
  await app.open();
  await app.enter("replicas value", 9);
  await app.box("web.yaml").press("Control+z");
  await expect(app.box("replicas value")).toHaveValue("6");
  await app.press("Script");
  await app
    .box("Script")
    .fill("kubectl apply -f web.yaml\nkubectl scale deploy/nope --replicas=1\n");
  await expect(page.locator(".line.error")).toContainText("deploy/nope");
});

test("a fault that needs a probe offers one", async ({ app }) => {
  await app.open();
  await app.edit("web.yaml", / {8}readinessProbe:\n.*\n.*\n/, "");
  await app.press("is never ready");
  await expect(app.summary).toContainText("complete");
  await app.press("Add a readiness probe");
  await expect(app.summary).toContainText("stuck");
});

test("a tutorial, by the terminal alone", async ({ app, page }) => {
  await app.open();
  await app.press("Script");
  await app.box("Script").fill("");
  await app.press("Before 0 s");
  await app.box("Setup").fill("");
  await app.type(`kubectl apply -f - <<EOF\n${manifest("demo")}EOF`);
  await expect(app.terminal).toContainText("deployment.apps/demo created");
  await app.toEnd();
  await app.type("k get pods -w");
  const [, pod] = (await app.terminal.innerText()).match(/(demo-\S+) +1\/1/);
  await app.type(`kubectl delete pod ${pod}`);
  await expect(app.terminal).toContainText(
    new RegExp(`${pod} +1/1 +Terminating[^]*ContainerCreating`),
  );
  await app.box("Terminal").press("Control+c");
  for (const replicas of [1, 3]) {
    await app.toEnd();
    await app.type(`kubectl scale deploy/demo --replicas=${replicas}`);
    await app.toEnd();
    await expect(app.pods()).toHaveCount(replicas);
  }
  await app.type("kubectl set image deploy/demo app=demo:v2");
  await app.box("Terminal").fill("kubectl rollout stat");
  await app.box("Terminal").press("Tab");
  await app.box("Terminal").pressSequentially("deploy/demo\n");
  await expect(app.terminal).toContainText("1 out of 3 new replicas");
  await expect(app.terminal).not.toContainText("successfully");
  await app.toEnd();
  await expect(app.terminal).toContainText("successfully rolled out");
  await app.type("kubectl get rs");
  await expect(app.terminal.locator("pre").nth(-2)).toHaveText(/(?=[^]*0 +0 +0)[^]*3 +3 +3/);
  await app.press("History");
  await expect(page.locator(".diff del")).toHaveText(/demo:v1/);
  await expect(page.locator(".diff ins")).toHaveText(/demo:v2/);
  await app.type("kubectl rollout undo deploy/demo");
  await app.toEnd();
  await expect(page.locator(".history li").first()).toContainText(/Revision 3\s*Current\s*demo:v1/);
  await app.box("Terminal").press("ArrowUp");
  await expect(app.box("Terminal")).toHaveValue("kubectl rollout undo deploy/demo");
});

test("panels, a pod's details and kubectl edit act at the playhead", async ({ app, page }) => {
  await app.open();
  await app.toEnd();
  await app.press("Status");
  await expect(page.locator(".status")).toContainText(
    /Settled[^]*100% updated[^]*NewReplicaSetAvailable/,
  );
  await app.pods().first().click();
  await app.press("Take out of the selector");
  await app.toEnd();
  await expect(page.locator(".column").last()).toContainText("No owner");
  await app.press("History");
  await app.press("Roll back");
  await expect(page.locator(".history")).toContainText(
    "Roll back to web:v1? It becomes a new revision, 3.",
  );
  await app.press("Roll back now");
  await app.toEnd();
  await app.type("kubectl edit deploy web");
  await app.edit("kubectl edit deployment.apps/web", "  replicas: 6", "  replicas: 2");
  await app.press("Save");
  await app.toEnd();
  await expect(page.locator(".column").filter({ hasText: "2 wanted" })).toHaveCount(1);
});

test("a full cluster is diagnosed, shown by node, and fixed with a click", async ({
  app,
  page,
}) => {
  await app.open();
  await app.press("Cluster");
  await app.press("No room to surge");
  await app.goTo("fits on no node");
  await app.press("By node");
  await expect(page.locator(".meter.full")).toHaveCount(3);
  await expect(page.locator(".diagnosis")).toContainText(
    "each of the 3 nodes lacks the 500m of cpu",
  );
  await page.getByRole("button", { name: /Add a node/ }).click();
  await expect(app.summary).toContainText("complete");
});

test("a partition is dragged, OnDelete waits for a click, and a DaemonSet surges", async ({
  app,
  page,
}) => {
  await app.open("#example=statefulset");
  await app.press("Back to the start");
  const third = await page.locator(".cell").nth(2).boundingBox();
  await page.locator(".divider text").hover();
  await page.mouse.down();
  await page.mouse.move(third.x + 4, third.y + 30, { steps: 4 });
  await page.mouse.up();
  await expect(app.box("db.yaml")).toHaveValue(/partition: 2 #/);
  await app.toEnd();
  await expect(app.pods(".c1")).toHaveText([/db-2/, /db-3/]);
  await app.press("OnDelete");
  await app.toEnd();
  await expect(app.pods(".outdated")).toHaveCount(4);
  await expect(page.getByRole("slider", { name: "partition" })).toHaveCount(0);
  await app.pods(".outdated").first().click();
  await app.toEnd();
  await expect(app.pods(".c1")).toHaveText([/db-0/]);

  await app.open("#example=daemonset");
  await app.enter("maxSurge value", 1);
  await expect(app.box("agent.yaml")).toHaveValue(/maxUnavailable: 0/);
  await app.goTo("is created");
  await expect(app.pods()).toHaveCount(5);
  await expect(app.summary).toContainText("4 of 4");
});

test("a workload that the terminal creates comes on stage, and the other stays a choice away", async ({
  app,
  page,
}) => {
  await app.open();
  await app.type("kubectl create deployment shop --image=shop:v1 --replicas=2");
  await expect(page.locator(".stage-card h2")).toHaveText("Deployment shop");
  await expect(page.getByRole("slider", { name: "replicas" })).toHaveCount(0);
  await app.toEnd();
  await expect(app.pods(".available")).toHaveCount(2);
  await page.getByRole("combobox", { name: "Workload" }).selectOption("web");
  await expect(app.box("replicas value")).toHaveValue("6");
});

test("after a panic, the page says so and hands the text back", async ({ page, address }) => {
  await page.goto(address);
  const editor = page.getByRole("textbox", { name: "web.yaml" });
  await editor.fill(`# my own note\n${await editor.inputValue()}`);
  // No input is known to cause a panic, but Yew panics when the browser refuses it an element.
  await page.evaluate(() => {
    Node.prototype.insertBefore = Node.prototype.appendChild = () => {
      throw new Error("refused");
    };
  });
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("heading", { name: "The playground has stopped" })).toBeVisible();
  await expect(page.getByRole("textbox", { name: "Your text" })).toHaveValue(/# my own note/);
});

test("a Roll back that is still to come is shown after a rewind, and dropped with a click", async ({
  app,
  page,
}) => {
  const upcoming = page.getByRole("group", { name: "Commands still to come" });
  await app.open();
  await app.press("is never ready");
  await app.toEnd();
  await page
    .getByRole("button", { name: /^Roll back/ })
    .first()
    .click();
  await app.press("Back to the start");
  await app.press("works");
  await expect(upcoming).toContainText("kubectl rollout undo");

  await upcoming.getByRole("button", { name: /^Drop/ }).click();
  await expect(upcoming).toBeHidden();
  await app.toEnd();
  await expect(app.pods(".available.c1")).toHaveCount(6);
});
