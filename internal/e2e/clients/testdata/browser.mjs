// The Chromium whose path is the argument. Commands act on its current tab.
import { launch } from "./chromium.mjs";
import { serve } from "./serve.mjs";

const browser = await launch(process.argv[2]);
const desktop = { width: 900, height: 700 };
const violations = [];
let context, tabs, page;
let loads = 0;

// Makes a tab the current one, and opens it if it is new.
async function tab(name) {
  if (!tabs.has(name)) {
    const opened = await context.newPage();
    opened.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) violations.push(message.text());
    });
    opened.on("load", () => loads++);
    tabs.set(name, opened);
  }
  page = tabs.get(name);
  await page.bringToFront();
}

// Starts afresh, with one tab and no cookies. Tests' own certificates are taken on trust.
// Given a path, it records the network log, which the next reset saves there as a HAR file.
async function reset(path) {
  await context?.close();
  context = await browser.newContext({ viewport: desktop, ignoreHTTPSErrors: true, recordHar: path && { path } });
  context.setDefaultTimeout(60_000);
  tabs = new Map();
  await tab("first");
}
await reset();

// A host or a flag that is split over two lines reads as another. Only a word of
// code that is longer than a whole line has to be.
function splitWords() {
  const split = [];
  for (const element of document.querySelectorAll(".facts dd, .steps code")) {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
      for (const word of text.data.matchAll(/\S+/g)) {
        const range = new Range();
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        const parts = [...range.getClientRects()];
        const tooLong = element.matches("code") && parts.reduce((sum, part) => sum + part.width, 0) > element.getBoundingClientRect().width;
        if (parts.length > 1 && !tooLong) split.push(word[0]);
      }
    }
  }
  return split;
}

await serve({
  open: async (url) => (await page.goto(url)).status(),
  fill: (field, text) => page.locator(`[name=${field}]`).fill(text),
  choose: (field, path) => page.locator(`[name=${field}]`).setInputFiles(path),
  press: (name) => page.getByRole("button", { name }).click(),
  follow: (name) => page.getByRole("link", { name }).first().click(),
  click: (text) => page.getByText(text).click(),
  ticked: () => page.locator("input:checked:visible").evaluateAll((boxes) => boxes.map((box) => box.value)),
  loads: () => loads,
  tab,
  reset,
  url: () => page.url(),
  tick: (value, on) => page.locator(`input[value="${value}"]:visible`).setChecked(on),
  text: (selector) => page.innerText(selector),
  cookies: () => context.cookies(),
  certificateIssuer: async (url) => (await (await page.goto(url)).securityDetails()).issuer,

  // These two fail where the browser would have to post a form again.
  back: async () => (await page.goBack()).status(),
  async reload() {
    const response = await page.reload();
    if (response.request().method() !== "GET") throw new Error("a reload posted the form again");
    return response.status();
  },

  // Follows a link to a new tab, which becomes the current one under that name.
  async openLink(text, name) {
    const [opened] = await Promise.all([context.waitForEvent("page"), page.getByRole("link", { name: text }).click()]);
    tabs.set(name, opened);
    await tab(name);
  },

  // A click by the mouse alone waits for nothing, so another can follow while the first one's page loads.
  aim: (name) => page.getByRole("button", { name }).hover(),
  async tap() {
    await page.mouse.down();
    await page.mouse.up();
  },

  // Presses a button, and returns the name of the file that it downloads.
  async download(name) {
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
    return file.suggestedFilename();
  },
  // Presses a button, and returns the address in an app's own scheme that the browser is sent to.
  async handOff(name, scheme) {
    const [request] = await Promise.all([
      page.waitForRequest((request) => request.url().startsWith(scheme)),
      page.getByRole("button", { name }).click({ noWaitAfter: true }),
    ]);
    return request.url();
  },

  // Waits for a text, and returns the whole page's.
  async see(text) {
    try {
      await page.getByText(text).first().waitFor();
    } catch {
      throw new Error(`${page.url()} says: ${await page.innerText("body")}`);
    }
    await page.waitForLoadState();
    return page.innerText("body");
  },

  unfold: (name) => page.locator(`summary:text-is("${name}")`).click(),

  // Presses each copy button that shows, and returns what it copies.
  async copyEach() {
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    const copied = [];
    for (const button of await page.locator(".copyable button:visible").all()) {
      await page.evaluate(() => navigator.clipboard.writeText(""));
      await button.click();
      let text;
      while (!(text = await page.evaluate(() => navigator.clipboard.readText())));
      copied.push(text);
    }
    return copied;
  },

  // Views the page in each way, saves pictures if given a path, and returns its faults.
  async inspect(path) {
    const faults = violations.splice(0);
    for (const [look, colorScheme, size] of [
      ["phone", "light", { width: 360, height: 700 }],
      ["dark", "dark", desktop],
      ["light", "light", desktop],
    ]) {
      await page.setViewportSize(size);
      await page.emulateMedia({ colorScheme });
      if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) faults.push(`${look}: it scrolls sideways`);
      for (const code of await page.locator("pre:visible").evaluateAll((all) => all.filter((pre) => pre.scrollWidth > pre.clientWidth).map((pre) => pre.textContent))) {
        faults.push(`${look}: ${code} is cut off`);
      }
      for (const word of await page.evaluate(splitWords)) faults.push(`${look}: ${word} is split`);
      if (path) await page.screenshot({ path: `${path}-${look}.png`, fullPage: true });
    }
    return faults;
  },
}, () => browser.close());
