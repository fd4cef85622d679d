import { run, say } from "./shell.mjs";

export function lintTypeScript() {
  say("checking formats, lints, types and layers");
  run(["npx", "biome", "ci", "--error-on-warnings"]);
  run(["npx", "tsc"]);
  run(["npx", "tsc", "--project", "lib"]);
  run(["npx", "depcruise", "lib", "web", "cli"]);
}
