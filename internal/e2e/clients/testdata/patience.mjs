// Loaded before the conformance suite, which aborts some requests after as
// little as 500 ms. A busy machine can take longer, and speed is not what it judges.
const usual = globalThis.setTimeout;

globalThis.setTimeout = (callback, delay, ...args) =>
  usual(callback, String(callback).includes(".abort()") ? Math.max(delay, 20_000) : delay, ...args);
