import puppeteer from "puppeteer-core";
import { expect, test } from "./support.js";

// Playwright drives only its own patched Firefox; Puppeteer drives a stock one.
test("the page and the element play in Firefox", async ({ address }) => {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
  });
  try {
    const page = await browser.newPage();
    await page.goto(address);
    await page.waitForFunction(() =>
      document.querySelector(".narration")?.textContent.includes("Revision 1 shrinks"),
    );
    expect(await page.$$eval(".pod", (pods) => pods.length)).toBeGreaterThanOrEqual(8);
    await page.goto(`${address}embed.html?lesson=rolling-update&step=3`);
    await page.waitForFunction(() =>
      document
        .querySelector("rollout-playground")
        .shadowRoot?.textContent.includes("Revision 2 is created"),
    );
  } finally {
    await browser.close();
  }
});
