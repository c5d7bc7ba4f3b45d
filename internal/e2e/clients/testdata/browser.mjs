// One tab of the Chromium whose path is the argument.
import { chromium } from "playwright-core";
import { serve } from "./serve.mjs";

const browser = await chromium.launch({
  executablePath: process.argv[2],
  args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"],
});
const desktop = { width: 900, height: 700 };
const page = await browser.newPage({ viewport: desktop });
page.setDefaultTimeout(60_000);

const violations = [];
page.on("console", (message) => {
  if (message.text().includes("Content Security Policy")) violations.push(message.text());
});
let loads = 0;
page.on("load", () => loads++);

// A host or a flag that is split over two lines reads as another.
function splitWords() {
  const split = [];
  for (const element of document.querySelectorAll(".facts dd, .steps code")) {
    const text = document.createTreeWalker(element, NodeFilter.SHOW_TEXT).nextNode();
    for (const word of text.data.matchAll(/\S+/g)) {
      const range = new Range();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      if (range.getClientRects().length > 1) split.push(word[0]);
    }
  }
  return split;
}

await serve({
  open: async (url) => (await page.goto(url)).status(),
  fill: (field, text) => page.locator(`[name=${field}]`).fill(text),
  press: (name) => page.getByRole("button", { name }).click(),
  click: (text) => page.getByText(text).click(),
  ticked: () => page.locator("input:checked").evaluateAll((boxes) => boxes.map((box) => box.value)),
  loads: () => loads,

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
      for (const word of await page.evaluate(splitWords)) faults.push(`${look}: ${word} is split`);
      if (path) await page.screenshot({ path: `${path}-${look}.png`, fullPage: true });
    }
    return faults;
  },
}, () => browser.close());
