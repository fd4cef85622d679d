// Every figure of docs/speed.md. Name some parts to run only those: npm run bench -- rates page
import { run } from "./lib/shell.mjs";

const parts = ["rates", "large", "designs", "views", "growth", "images", "grading", "page"];
const asked = parts.filter((part) => process.argv.includes(part));
const wanted = asked.length > 0 ? asked : parts;
await import(
  wanted.some((part) => ["rates", "images", "grading", "page"].includes(part)) ? "./build.mjs" : "./setup.mjs"
);
for (const part of wanted) run([process.execPath, `scripts/bench/${part}.mjs`]);
