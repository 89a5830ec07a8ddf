// Loads a page that times itself, with no gate, and prints its milliseconds. It takes Chromium's path and the page.
import { launch } from "./launch.js";

const [executablePath, url] = process.argv.slice(2);
const browser = await launch(executablePath);

async function load() {
  const page = await browser.newPage({ ignoreHTTPSErrors: true });
  await page.goto(url);
  const took = await page.locator("#took").textContent();
  await page.close();
  return took;
}

// The server's Chromium has loaded pages before, so this one's first does not count.
await load();
console.log(await load());
await browser.close();
