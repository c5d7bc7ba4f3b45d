// The script of chat.html: a plain chat that shows MCP Apps through the official host bridge.
// chat.mjs bundles it, and gives it callTool, which reaches the gateway, and record.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

const bridges = [];
let look = { theme: "light", styles: { variables: { "--font-sans": getComputedStyle(document.body).fontFamily } } };

const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
const lastTurn = () => document.querySelector("section:last-child") ?? add(document.querySelector("main"), "section");

window.chat = {
  say(who, textContent) {
    add(who === "user" ? add(document.querySelector("main"), "section") : lastTurn(), "p", { className: who, textContent });
  },

  setLook(next) {
    document.documentElement.style.colorScheme = (look = { ...look, ...next }).theme;
    for (const bridge of bridges) bridge.setHostContext(look);
  },

  // Shows a tool's call in its App, and returns once the App has been given the result.
  async show({ address, input, result, capabilities, viewState }) {
    const frame = add(lastTurn(), "iframe", { sandbox: "allow-scripts" });
    const bridge = new AppBridge(null, { name: "chat", version: "1" }, capabilities, { hostContext: { ...look, viewState } });
    const recorder = (kind) => (params) => record(kind, params).then(() => ({}));
    bridge.oncalltool = (params) => callTool(params);
    bridge.onopenlink = recorder("link");
    bridge.ondownloadfile = recorder("file");
    bridge.onupdatemodelcontext = recorder("context");
    bridge.onsetviewstate = recorder("state");
    bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
    const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
    await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
    frame.src = address;
    await initialized;
    bridges.push(bridge);
    await bridge.sendToolInput({ arguments: input });
    await bridge.sendToolResult(result);
  },
};
chat.setLook(look);
