// npm runs this when it packs the project or installs it from git, and also for every `npx pagewalk` in it.
import { existsSync } from "node:fs";

if (process.env.npm_command === "pack" || !existsSync("build/cli/pagewalk.js")) await import("./build.mjs");
