import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unlessFresh } from "./freshness.mjs";
import { projectRoot, run, say } from "./shell.mjs";
import { buildFolder, rustToolchain, wasmTarget } from "./toolchain.mjs";

export const coreSources = ["src", ".cargo", "Cargo.toml", "Cargo.lock"].map((path) => `wasm-core/${path}`);

export function installPackages() {
  unlessFresh("node_modules", ["package-lock.json"], () => {
    say("installing npm packages");
    run(["npm", "ci", "--include=dev", "--ignore-scripts"]);
  });
}

const interpreterSources = [
  "interpreter/src",
  "interpreter/Cargo.toml",
  "src/schemes/script/protocol.rs",
  "Cargo.lock",
];

/** @param {"release" | "quick"} profile A quick check takes a release build too, if that is fresh. */
export function buildCore(profile) {
  const ways = profile === "quick" ? ["quick", "release"] : ["release"];
  unlessFresh("wasm-core/pkg", coreSources, () => buildModule("core", profile, "pkg"), ways);
  const sources = interpreterSources.map((path) => `wasm-core/${path}`);
  unlessFresh("wasm-core/interpreter/pkg", sources, buildInterpreter);
}

/** It becomes a JavaScript module, so that a page, a worker and the command all load it by one `import()`. */
function buildInterpreter() {
  buildModule("interpreter", "release", "interpreter/pkg");
  const folder = join(projectRoot, "wasm-core/interpreter/pkg");
  const bytes = readFileSync(join(folder, "pagewalk_interpreter_bg.wasm"), "base64");
  writeFileSync(join(folder, "bytes.js"), `export default "${bytes}";\n`);
  writeFileSync(join(folder, "bytes.d.ts"), "declare const base64: string;\nexport default base64;\n");
}

/**
 * wasm-opt is left out, since it makes the core no faster, and larger once it is gzipped.
 * @param {string} name
 * @param {string} profile
 * @param {string} folder
 */
function buildModule(name, profile, folder) {
  const rust = rustToolchain();
  say(`building the WebAssembly ${name} (${profile})`);
  rust(["cargo", "build", "--package", `pagewalk-${name}`, "--lib", "--profile", profile, "--target", wasmTarget]);
  const module = join(buildFolder, wasmTarget, profile, `pagewalk_${name}.wasm`);
  // Every loader names its module. A default path would put a second copy into the single file.
  rust(["wasm-bindgen", module, "--target", "web", "--out-dir", folder, "--omit-default-module-path"]);
}
