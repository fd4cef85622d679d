// Runs the papers' experiments, and records the results for the Papers screen and the manual.
import "./build.mjs";
import { writeFileSync } from "node:fs";
import { fail, outputOf, run } from "./lib/shell.mjs";

const command = [process.execPath, "build/cli/pagewalk.js", "papers", "--json"];
const json = outputOf(command, { stdio: ["ignore", "pipe", "inherit"] }) ?? fail("the experiments did not end.");
writeFileSync("lib/lab/papers/recorded.json", `${json}\n`);
run(["npx", "vitest", "run", "papers", "--update"]);
