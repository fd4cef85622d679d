// The checks that take under a minute after an edit. `npm test` has them all.
import { buildCore, installPackages } from "./lib/core.mjs";
import { lintTypeScript } from "./lib/lint.mjs";
import { run } from "./lib/shell.mjs";

installPackages();
buildCore("quick");
lintTypeScript();
run(["npx", "vitest", "run", "--reporter=dot", "golden", "cases", "editing", "input", "links", "docs"]);
