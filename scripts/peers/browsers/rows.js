// The loop that someone would write in place of a batch: plain Playwright, with a new context for each row.
// It takes Chromium's path, the site, the number of rows and how many run side by side, and prints the milliseconds that they took.
import { launch } from "./launch.js";

const [executablePath, site, rows, concurrency] = process.argv.slice(2);
const browser = await launch(executablePath);
let taken = 0;

async function work() {
  while (taken < Number(rows)) {
    const reference = `p${++taken}`;
    const context = await browser.newContext();
    const page = await context.newPage();
    await page.goto(`${site}/entry`);
    await page.getByLabel("Reference").fill(reference);
    await page.getByLabel("Note").fill("");
    await page.getByRole("button", { name: "Save" }).click();
    const receipt = await page.locator("#receipt").textContent();
    if (receipt !== `Saved ${reference}`) throw new Error(`the site said ${receipt}`);
    await context.close();
  }
}

const began = performance.now();
await Promise.all(Array.from({ length: Number(concurrency) }, work));
console.log((performance.now() - began).toFixed(0));
await browser.close();
