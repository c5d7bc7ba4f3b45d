// An official TypeScript client. The arguments are its package, the server's
// URL and, unless it is to sign in, an API key.
import { once } from "node:events";
import { createServer } from "node:http";
import { serve } from "./serve.mjs";

const [name, url, key] = process.argv.slice(2);
const modern = name === "@modelcontextprotocol/client";
const load = (path) => import(modern ? name : `${name}/client/${path}.js`);
const { Client } = await load("index");
const { StreamableHTTPClientTransport } = await load("streamableHttp");

let callback = Promise.withResolvers();
const listener = createServer((request, response) => {
  response.end("Back in the app.");
  const query = new URL(request.url, redirectUrl).searchParams;
  if (query.has("state")) callback.resolve(query);
}).listen(0, "127.0.0.1");
await once(listener, "listening");
const redirectUrl = `http://127.0.0.1:${listener.address().port}/callback`;

const held = {};
const authProvider = {
  redirectUrl,
  clientMetadata: {
    client_name: "Example Assistant",
    redirect_uris: [redirectUrl],
    grant_types: ["authorization_code", "refresh_token"],
    response_types: ["code"],
    token_endpoint_auth_method: "none",
  },
  state: () => crypto.randomUUID(),
  clientInformation: () => held.client,
  saveClientInformation: (client) => void (held.client = client),
  tokens: () => held.tokens,
  saveTokens: (tokens) => void (held.tokens = tokens),
  codeVerifier: () => held.verifier,
  saveCodeVerifier: (verifier) => void (held.verifier = verifier),
  discoveryState: () => held.discovery,
  saveDiscoveryState: (discovery) => void (held.discovery = discovery),
  invalidateCredentials: (what) => void delete held[what],
  redirectToAuthorization(address) {
    callback = Promise.withResolvers();
    held.authorize = address.href;
  },
};

let client, transport;
async function connect() {
  client = new Client({ name: "example", version: "1" }, modern ? { versionNegotiation: { mode: "auto" } } : {});
  transport = new StreamableHTTPClientTransport(
    new URL(url),
    key ? { requestInit: { headers: { Authorization: `Bearer ${key}` } } } : { authProvider },
  );
  await client.connect(transport);
  return transport.protocolVersion;
}

await serve({
  connect,
  async finishSignIn() {
    const query = await callback.promise;
    if (query.has("error")) throw new Error(query.toString());
    await transport.finishAuth(modern ? query : query.get("code"));
    delete held.authorize;
    return connect();
  },
  held: () => held,
  listTools: () => client.listTools(),
  callTool: (name, args) => client.callTool({ name, arguments: args }),
});
