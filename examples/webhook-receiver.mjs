// Receives the gateway's webhooks, as docs/events.md describes them:
//
//   WEBHOOK_SECRET=... node webhook-receiver.mjs

import { createHmac, timingSafeEqual } from "node:crypto";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

function verified(headers, body) {
  const timestamp = headers["x-resumegate-timestamp"];
  const digest = createHmac("sha256", process.env.WEBHOOK_SECRET)
    .update(`${timestamp}.${headers["x-resumegate-event"]}.`)
    .update(body)
    .digest("hex");
  const want = Buffer.from(`v1=${digest}`);
  const got = Buffer.from(headers["x-resumegate-signature"] ?? "");
  const fresh = Math.abs(Date.now() / 1000 - Number(timestamp)) <= 300;
  return fresh && got.length === want.length && timingSafeEqual(got, want);
}

const handled = new Set(); // In production, a table with a unique key.

const server = createServer(async (request, response) => {
  const body = await buffer(request).catch(() => "");
  if (!verified(request.headers, body)) return response.writeHead(401).end();
  response.writeHead(204).end();

  const event = JSON.parse(body);
  if (handled.has(event.id)) return;
  handled.add(event.id);
  console.log(event.type, event.document_id);
});

server.listen(process.env.PORT ?? 8080, "127.0.0.1", () => {
  console.log(`listening on http://127.0.0.1:${server.address().port}`);
});
