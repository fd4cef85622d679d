// Every check. Those of the Rust code run beside the builds, which leave a core idle.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { findChromium } from "./lib/chromium.mjs";
import { lintTypeScript } from "./lib/lint.mjs";
import { fail, projectRoot, run, say } from "./lib/shell.mjs";
import { rustToolchain } from "./lib/toolchain.mjs";

// Before the two part ways, so that only one installs it.
rustToolchain();
const core = spawn(process.execPath, ["scripts/test-core.mjs"], { cwd: projectRoot, stdio: "inherit" });
const coreTested = once(core, "exit");
process.on("exit", () => core.kill());

await import("./build.mjs");
lintTypeScript();
await import("./lint-python.mjs");

say("testing the WebAssembly build and the command");
run(["npx", "vitest", "run"]);
if ((await coreTested)[0] !== 0) fail("the checks of the core failed; see above.");

say("testing in a browser");
if (!findChromium()) run(["npx", "playwright", "install", "chromium"]);
run(["npx", "playwright", "test"]);
