// The built site in Chromium: its first load, the drawing of a step, and the largest run in Lab.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import sirv from "sirv";
import { findChromium } from "../lib/chromium.mjs";
import { median, rounded, scenarioText } from "./common.mjs";

const server = createServer(sirv("dist")).listen(0, "127.0.0.1");
await once(server, "listening");
const site = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-background-networking"] });
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });

console.table({
  ...(await firstLoad()),
  ...(await stepTimes()),
  "GUPS in Lab, seconds": await gupsInLab(),
});
await browser.close();
server.close();

async function firstLoad() {
  const files = new Set();
  page.on("request", (request) => files.add(request.url().slice(site.length) || "index.html"));
  await page.goto(site, { waitUntil: "networkidle" });
  /** @param {boolean} isCore */
  const kilobytes = (isCore) => {
    const own = [...files].filter((file) => /\.wasm$|worker/.test(file) === isCore);
    return Math.round(own.reduce((sum, file) => sum + gzipSync(readFileSync(`dist/${file}`)).length, 0) / 1000);
  };
  return { "First load, kB gzipped": kilobytes(false), "The core, behind it": kilobytes(true) };
}

/** Runs in the page: from each press of Next until the new step is laid out. */
async function timeEachStep() {
  const [next, settled] = [
    document.querySelector("[aria-label='Next step']"),
    document.querySelector("[data-settled]"),
  ];
  const times = [];
  while (next instanceof HTMLElement && settled && next.ariaDisabled !== "true") {
    await new Promise((resume) => setTimeout(resume, 100));
    const start = performance.now();
    await new Promise((resume) => {
      new MutationObserver(resume).observe(settled, { attributeFilter: ["data-settled"] });
      next.click();
    });
    document.body.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  return times;
}

async function stepTimes() {
  const times = (await page.evaluate(timeEachStep)).sort((a, b) => a - b);
  return {
    "A step, median ms": rounded(median(times)),
    "A step, 90th percentile ms": rounded(times[Math.floor(times.length * 0.9)] ?? 0),
  };
}

async function gupsInLab() {
  const one = scenarioText({
    scheme: "nested",
    machine: { preset: "xeon-6138" },
    bytes: 2 ** 37,
    pattern: "gups",
    count: 1e6,
  });
  const text = JSON.stringify({ ...JSON.parse(one), schemes: ["nested", "pvdmt"] });
  const start = performance.now();
  await page.goto(`${site}#v=1&screen=lab&scenario=${gzipSync(text).toString("base64url")}`);
  await page.getByText("2 runs done").waitFor({ timeout: 120_000 });
  return rounded((performance.now() - start) / 1000);
}
