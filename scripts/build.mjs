// The site, the single file, the reveal.js plugin with its deck, and the command.
import "./setup.mjs";
import { run } from "./lib/shell.mjs";

for (const flags of [[], ["--mode", "single"], ["--mode", "reveal"], ["--ssr"]])
  run(["npx", "vite", "build", "--logLevel", "warn", ...flags]);
