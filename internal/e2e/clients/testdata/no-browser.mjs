// Loaded before mcp-remote, whose "open" package would start the user's own
// browser. In its place, the address goes to the file that OPENED names.
import { registerHooks } from "node:module";

const source = `
  import { EventEmitter } from "node:events";
  import { appendFileSync } from "node:fs";
  export default async function open(url) {
    appendFileSync(process.env.OPENED, url + "\\n");
    return new EventEmitter();
  }`;

registerHooks({
  resolve: (specifier, context, next) =>
    specifier === "open" ? { url: `data:text/javascript,${encodeURIComponent(source)}`, shortCircuit: true } : next(specifier, context),
});
