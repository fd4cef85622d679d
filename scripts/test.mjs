// Every check, cheapest first.
import "./setup.mjs";
import { findChromium } from "./lib/chromium.mjs";
import { run, say } from "./lib/shell.mjs";
import { rustToolchain, wasmTarget } from "./lib/toolchain.mjs";

const rust = rustToolchain();

say("checking formats, lints and types");
rust(["cargo", "fmt", "--check"]);
run(["npx", "biome", "ci", "--error-on-warnings"]);
run(["npx", "tsc"]);
rust(["cargo", "clippy", "--all-targets", "--", "--deny", "warnings"]);
rust(["cargo", "clippy", "--target", wasmTarget, "--", "--deny", "warnings"]);

say("testing the core");
rust(["cargo", "test"]);

say("testing the WebAssembly build and the command");
run(["npm", "run", "build"]);
run(["npx", "vitest", "run"]);

say("testing in a browser");
if (!findChromium()) run(["npx", "playwright", "install", "chromium"]);
run(["npx", "playwright", "test"]);
