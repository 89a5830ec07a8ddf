// Starts Chromium for a plain Playwright script.
import { createRequire } from "node:module";
import { SWITCHES } from "./tool.js";

const { chromium } = createRequire(import.meta.url)("playwright-core");

/** @param {string} executablePath */
export function launch(executablePath) {
  return chromium.launch({ executablePath, args: SWITCHES, chromiumSandbox: !SWITCHES.includes("--no-sandbox") });
}
