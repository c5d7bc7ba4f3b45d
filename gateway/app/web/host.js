// The App's side of MCP Apps: JSON-RPC with the host, over postMessage.
const host = { capabilities: {}, savedState: null, input: {} };
const waiting = new Map();
let lastId = 0;

const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

function request(method, params) {
  return new Promise((resolve, reject) => {
    waiting.set(++lastId, { resolve, reject });
    post({ id: lastId, method, params });
  });
}

// Takes on the host's look. A change names only what has changed.
function follow({ theme, styles }) {
  const { style } = document.documentElement;
  if (theme) style.colorScheme = theme;
  if (!styles?.variables) return;
  for (const name of [...style]) if (name.startsWith("--")) style.removeProperty(name);
  for (const [name, value] of Object.entries(styles.variables)) if (value) style.setProperty(name, value);
}

// Shakes hands with the host, which then sends the tool's input and its result.
async function connect(name, { onResult, onCancelled }) {
  const notifications = new Map([
    ["ui/notifications/tool-input", (params) => (host.input = params.arguments ?? {})],
    ["ui/notifications/tool-result", onResult],
    ["ui/notifications/tool-cancelled", onCancelled],
    ["ui/notifications/host-context-changed", follow],
  ]);
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    const { id, method, params, result, error } = data;
    if (!method) {
      if (error) waiting.get(id)?.reject(new Error(error.message));
      else waiting.get(id)?.resolve(result);
      waiting.delete(id);
    } else if (id === undefined) {
      notifications.get(method)?.(params ?? {});
    } else if (method === "ping" || method === "ui/resource-teardown") {
      post({ id, result: {} });
    } else {
      post({ id, error: { code: -32601, message: "Method not found." } });
    }
  });
  const { hostCapabilities, hostContext } = await request("ui/initialize", {
    appInfo: { name, version: "1" },
    appCapabilities: { availableDisplayModes: ["inline"] },
    protocolVersion: "2026-01-26",
  });
  host.capabilities = hostCapabilities ?? {};
  host.savedState = hostContext?.viewState;
  follow(hostContext ?? {});
  post({ method: "ui/notifications/initialized", params: {} });
  // The width is the host's to choose.
  new ResizeObserver(() => {
    post({ method: "ui/notifications/size-changed", params: { height: Math.ceil(document.body.getBoundingClientRect().height) } });
  }).observe(document.body);
}
