// The main path in Firefox and WebKit, whose packaged builds Playwright cannot drive. Name one to run only that.
import "./build.mjs";
import { run } from "./lib/shell.mjs";

// WebKitGTK has no headless mode.
const display = process.platform === "linux" && !process.env.DISPLAY ? ["xvfb-run", "--auto-servernum"] : [];
const only = process.argv.slice(2).map((name) => `--test-name-pattern=${name}`);
run([...display, process.execPath, "--test", "--test-reporter=spec", ...only, "tests/other-browsers/main-path.mjs"]);
