// A chat in the Chromium whose path is the argument. It calls a gateway's tools with the
// official client, and shows their MCP Apps. Commands act on the App that was shown last.
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { getToolUiResourceUri, RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/app-bridge";
import { build } from "esbuild";
import { launch } from "./chromium.mjs";
import { serve } from "./serve.mjs";

// The policy that the specification sets for an App that declares none.
const defaultPolicy = "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; media-src 'self' data:; connect-src 'none'";
const everything = { serverTools: {}, openLinks: {}, downloadFile: {}, updateModelContext: { text: {} }, viewState: { maxBytes: 1024 } };
// Chromium does not draw a frame that is out of sight, so the window holds a whole chat.
const viewport = (width) => ({ width, height: 2000 });

const [browser, bundle] = await Promise.all([launch(process.argv[2]), build({ entryPoints: ["chat-page.mjs"], bundle: true, format: "esm", write: false })]);
const files = new Map([
  ["/", [{ "Content-Type": "text/html" }, readFileSync("chat.html")]],
  ["/chat.js", [{ "Content-Type": "text/javascript" }, bundle.outputFiles[0].text]],
]);
const site = createServer((request, response) => {
  const [headers, body] = files.get(request.url) ?? [];
  response.writeHead(200, headers).end(body);
}).listen(0, "127.0.0.1");
await once(site, "listening");

const recorded = new EventEmitter();
let client, page, capabilities, records, faults, last;
const app = () => page.locator("iframe").last().contentFrame();

// Notes what an App asked of the host.
function record(kind, params) {
  (records[kind] ??= []).push(params);
  recorded.emit(kind);
}

async function show(viewState = null) {
  await page.evaluate((call) => chat.show(call), { ...last, capabilities, viewState });
  await app().getByText("Working…").waitFor({ state: "detached" });
  return app().locator("body").innerText();
}

// Waits until each frame has taken on the theme, and is as high as its App.
async function settle(theme) {
  await page.evaluate((theme) => chat.setLook({ theme }), theme);
  for (const frame of page.mainFrame().childFrames()) {
    const { width } = await (await frame.frameElement()).boundingBox();
    const settled = ([theme, width]) =>
      document.documentElement.style.colorScheme === theme && Math.abs(innerWidth - width) <= 1 && Math.abs(innerHeight - document.body.offsetHeight) <= 1;
    await frame.waitForFunction(settled, [theme, width]);
  }
}

await serve({
  // Starts a new chat, in a host that lacks the named capabilities.
  async start(url, key, mode, lacks) {
    await page?.close();
    [records, faults] = [{}, []];
    capabilities = Object.fromEntries(Object.entries(everything).filter(([name]) => !lacks?.includes(name)));
    const extensions = { "io.modelcontextprotocol/ui": { mimeTypes: [RESOURCE_MIME_TYPE] } };
    client = new Client({ name: "chat", version: "1" }, { capabilities: { extensions }, versionNegotiation: { mode } });
    const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${key}` } } });
    await client.connect(transport);
    page = await browser.newPage({ viewport: viewport(720) });
    page.setDefaultTimeout(60_000);
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(String(error)));
    await page.exposeFunction("record", record);
    await page.exposeFunction("callTool", (params) => (record("call", params), client.callTool(params)));
    await page.goto(`http://127.0.0.1:${site.address().port}/`);
    return transport.protocolVersion;
  },

  say: (who, text) => page.evaluate((said) => chat.say(...said), [who, text]),

  // Calls a tool as the model would, and returns the text of its App.
  async call(name, input) {
    const uri = getToolUiResourceUri((await client.listTools()).tools.find((tool) => tool.name === name));
    const [resource] = (await client.readResource({ uri })).contents;
    if (resource.uri !== uri || resource.mimeType !== RESOURCE_MIME_TYPE) throw new Error(`${uri} came as ${resource.uri}, of type ${resource.mimeType}`);
    const address = `/${encodeURIComponent(uri)}`;
    files.set(address, [{ "Content-Type": "text/html", "Content-Security-Policy": defaultPolicy }, resource.text]);
    last = { address, input, result: await client.callTool({ name, arguments: input }) };
    return show();
  },
  // Shows the last call again, as when the user comes back to the chat.
  reopen: (withState) => show(withState ? records.state.at(-1).state : null),
  skipMinutes: (minutes) => page.clock.setSystemTime(Date.now() + minutes * 60_000),

  // Presses a button with the keyboard, as often as asked.
  async press(name, times = 1) {
    await app().getByRole("button", { name }).focus();
    while (times--) await page.keyboard.press("Enter");
  },
  async see(text) {
    await app().getByText(text).first().waitFor().catch(async () => Promise.reject(new Error(`the App says: ${await app().locator("body").innerText()}`)));
    return app().locator("body").innerText();
  },
  texts: (selector) => app().locator(selector).allTextContents(),
  value: () => app().getByRole("textbox").inputValue(),
  pictureWidths: () => app().locator("img").evaluateAll((all) => Promise.all(all.map((image) => image.decode().then(() => image.naturalWidth)))),

  // Waits for that many requests of a kind, and returns all so far.
  async records(kind, count) {
    while ((records[kind]?.length ?? 0) < count) await once(recorded, kind, { signal: AbortSignal.timeout(60_000) });
    return records[kind] ?? [];
  },

  // Gives the App a style variable, and waits for the card to take that colour.
  async tint(variable, color) {
    await page.evaluate((variables) => chat.setLook({ theme: "light", styles: { variables } }), { [variable]: color });
    const frame = page.mainFrame().childFrames().at(-1);
    await frame.waitForFunction((color) => getComputedStyle(document.querySelector("main")).backgroundColor === color, color);
  },

  // Views the chat in each way, saves pictures if given a path, and returns its faults.
  async inspect(path) {
    for (const [look, theme, width] of [
      ["phone", "light", 340],
      ["wide", "light", 1060],
      ["dark", "dark", 720],
      ["light", "light", 720],
    ]) {
      await page.setViewportSize(viewport(width));
      await settle(theme);
      if (await app().locator("main").evaluate((card) => card.scrollWidth > card.clientWidth)) faults.push(`${look}: it is cut off at the side`);
      if (path) await page.locator("main").screenshot({ path: `${path}-${look}.png` });
    }
    return faults.splice(0);
  },
}, () => browser.close());
