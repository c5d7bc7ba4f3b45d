import { chromium } from "playwright-core";

// Starts a Chromium that can reach only loopback. Every host under .test is there.
export const launch = (executablePath) =>
  chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"],
  });
