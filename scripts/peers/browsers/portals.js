// The scripts that someone would write in place of the recipes of `make apps`: plain Playwright, signed out, in a new context.
// It takes Chromium's path, a task's name and its values as JSON. It prints the milliseconds that the task took, and what it read.
import { readFile } from "node:fs/promises";
import { launch } from "./launch.js";

/** @typedef {any} Page */
/** @typedef {Record<string, string>} Values */

/** @param {Page} page @param {string} role @param {string} name */
const named = (page, role, name) => page.getByRole(role, { name, exact: true });

/** @param {Page} page @param {string} text */
const shows = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

/** @param {Page} page @param {string} control @param {Values} v */
async function attach(page, control, v) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByRole("button", { name: control }).click()]);
  const name = `${v.name}.txt`;
  const taken = page.waitForResponse(/upload/);
  await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(`This is ${name}\n`) });
  await taken;
}

/** @param {Page} page @param {string} path @param {() => Promise<void>} action Does an action, and waits until its request has been answered. */
async function sending(page, path, action) {
  const answered = page.waitForResponse((/** @type {any} */ response) => response.request().method() !== "GET" && response.url().includes(path));
  await action();
  await answered;
}

const ROWS_ON_A_PAGE = 25;

/** @param {Page} page */
async function browse(page) {
  const shown = await page.locator("table.table_results").elementHandle();
  await page.locator("#topmenu").getByRole("link", { name: "Browse" }).click();
  // A click that comes before the page's scripts loads a new page, which takes the handle with it.
  await shown.waitForElementState("hidden").catch(() => undefined);
}

/** @param {Page} page */
async function allInvoices(page) {
  await browse(page);
  const [table, next] = [page.locator("table.table_results"), named(page, "button", ">").first()];
  for (let from = 0, text = ""; ; from += ROWS_ON_A_PAGE) {
    await shows(page, `Showing rows ${from} -`);
    text += await table.innerText();
    if (!(await next.count())) return text;
    await next.click();
  }
}

/** @param {Page} page */
async function deploy(page) {
  await page.locator("#red-ui-header-button-deploy").click();
  await named(page, "button", "Confirm deploy").click();
  await shows(page, "Successfully deployed");
}

/** @param {Page} page @param {string} name */
const flowNode = (page, name) => page.locator("g.red-ui-flow-node-group", { hasText: name }).locator("rect.red-ui-flow-node");

/** @param {Page} page @param {string} name */
const listedFile = (page, name) => page.locator(".jp-DirListing-item", { hasText: name });

/** @type {Record<string, (page: Page, v: Values) => Promise<string | void>>} */
const TASKS = {
  async "wordpress/report"(page, v) {
    await page.getByRole("link", { name: "Drafts (" }).click();
    await page.locator("#cat").selectOption({ label: v.category });
    await named(page, "button", "Filter").click();
    await page.waitForURL(/filter_action/);
    return page.locator("table.posts").innerText();
  },
  async "wordpress/publish"(page, v) {
    await named(page, "button", "Close dialog").click({ timeout: 2000 }).catch(() => undefined);
    await page.getByLabel("Add title").fill(v.title);
    await named(page, "button", "Add default block").click();
    await page.keyboard.type(v.text);
    await named(page, "button", "Publish").click();
    await page.locator("button.editor-post-publish-button").click();
    await shows(page, "Post published.");
  },
  async "wordpress/add-user"(page, v) {
    await page.locator("#user_login").fill(v.login);
    await page.locator("#email").fill(v.email);
    await page.locator("#send_user_notification").uncheck();
    await page.locator("#role").selectOption({ label: "Editor" });
    await named(page, "button", "Add New User").click();
    await shows(page, "New user created.");
  },
  "wordpress/upload": (page, v) => attach(page, "Select Files", v),
  async "wordpress/add-category"(page, v) {
    await page.locator("#tag-name").fill(v.name);
    await named(page, "button", "Add New Category").click();
    await shows(page, "Category added.");
  },
  "phpmyadmin/report": allInvoices,
  "phpmyadmin/report-read-requests": allInvoices,
  async "phpmyadmin/edit-and-delete"(page, v) {
    const row = (/** @type {string} */ id) => page.locator("table.table_results tr", { has: named(page, "cell", id) }).first();
    await browse(page);
    await row(v.edited).getByRole("link", { name: "Edit" }).click();
    await page.locator("table.insertRowTable tr", { hasText: "note" }).locator("input.textfield").first().fill(v.note);
    await page.locator("#buttonYes").click();
    await shows(page, "affected.");
    await row(v.deleted).getByRole("link", { name: "Delete" }).click();
    await named(page, "button", "OK").click();
    await shows(page, "deleted.");
  },
  async "phpmyadmin/export"(page) {
    await page.locator("#topmenu").getByRole("link", { name: "Export" }).click();
    await page.locator("#plugins").selectOption({ label: "CSV" });
    const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#buttonGo").click()]);
    return readFile(await download.path(), "utf8");
  },
  async "roundcube/send"(page, v) {
    await page.getByRole("button", { name: "Compose" }).click();
    await page.waitForURL(/_action=compose/);
    await page.locator("#compose_to input[role=combobox]").fill(v.to);
    await page.locator("#compose-subject").fill(v.subject);
    await page.frameLocator("#composebody_ifr").locator("#tinymce").fill(v.text);
    await attach(page, "Attach a file", v);
    await page.locator("#attachment-list a.delete").waitFor();
    await page.locator("button.send").click();
    await shows(page, "Message sent successfully.");
  },
  async "roundcube/move"(page, v) {
    await page.locator("#mailsearchform").fill(v.subject);
    await page.locator("#mailsearchform").press("Enter");
    await shows(page, "Messages 1 to 1 of 1");
    await named(page, "link", v.subject).dragTo(page.getByRole("link", { name: "Junk" }), { steps: 5 });
    await shows(page, "Message(s) moved successfully.");
  },
  async "jupyterlab/run-code"(page, v) {
    await page.locator(".jp-LauncherCard[data-category=Notebook]").click();
    await shows(page, "Idle");
    await page.locator(".jp-Notebook div.cm-content").fill(`print(${v.factor} * 1013)`);
    await page.keyboard.press("Shift+Enter");
    return page.locator("div.jp-OutputArea-output pre").innerText();
  },
  async "jupyterlab/edit-and-delete"(page, v) {
    await listedFile(page, "config.yaml").dblclick();
    await shows(page, "retries");
    await page.locator(".jp-FileEditor div.cm-content").press("Control+Home");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Shift+End");
    await page.keyboard.type(`timeout: ${v.seconds}`);
    await sending(page, "/api/contents/config.yaml/checkpoints", () => page.keyboard.press("Control+s"));
    await listedFile(page, v.file).click({ button: "right" });
    await page.locator('li[data-command="filebrowser:delete"]').click();
    await sending(page, `/api/contents/${v.file}`, () => page.locator(".jp-Dialog button.jp-mod-accept").click());
  },
  async "node-red/edit-code"(page, v) {
    await flowNode(page, "Add VAT").dblclick();
    await page.locator("#node-input-func-editor .view-lines").click();
    await page.keyboard.press("Control+a");
    await page.keyboard.insertText(`msg.payload *= ${v.factor};\nreturn msg;`);
    await page.locator("#node-dialog-ok").click();
    await deploy(page);
  },
  async "node-red/drag"(page, v) {
    await flowNode(page, v.node).hover({ force: true });
    await page.mouse.down();
    await page.mouse.move(680, 384, { steps: 5 });
    await page.mouse.up();
    await deploy(page);
  },
};

/** @param {Page} page @param {Values} v */
async function signIn(page, v) {
  const [user, password] = [page.locator("#user_login, #input_username, #rcmloginuser"), page.locator("input[type=password]").first()];
  if (await user.count()) await user.fill(v.user);
  await password.fill(v.password);
  await Promise.all([page.waitForEvent("load"), password.press("Enter")]);
}

const [executablePath, task, json] = process.argv.slice(2);
const values = JSON.parse(json);
const browser = await launch(executablePath);
// The server's Chromium has opened pages before, so this one's first does not count.
await (await browser.newPage()).close();
const began = performance.now();
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
await page.goto(values.start);
if (values.password) await signIn(page, values);
const read = await TASKS[task](page, values);
await page.close();
console.log(JSON.stringify({ milliseconds: Math.round(performance.now() - began), read: read ?? "" }));
await browser.close();
