import { join } from "node:path";
import { unlessFresh } from "./freshness.mjs";
import { run, say } from "./shell.mjs";
import { buildFolder, rustToolchain, wasmTarget } from "./toolchain.mjs";

export const coreSources = ["src", ".cargo", "Cargo.toml", "Cargo.lock"].map((path) => `wasm-core/${path}`);

export function installPackages() {
  unlessFresh("node_modules", ["package-lock.json"], () => {
    say("installing npm packages");
    run(["npm", "ci", "--include=dev", "--ignore-scripts"]);
  });
}

/**
 * wasm-opt is left out, since it makes this module no faster, and larger once it is gzipped.
 * @param {"release" | "quick"} profile A quick check takes a release build too, if that is fresh.
 */
export function buildCore(profile) {
  const build = () => {
    const rust = rustToolchain();
    say(`building the WebAssembly core (${profile})`);
    rust(["cargo", "build", "--lib", "--profile", profile, "--target", wasmTarget]);
    const module = join(buildFolder, wasmTarget, profile, "pagewalk_core.wasm");
    // Every loader names its module. A default path would put a second copy into the single file.
    rust(["wasm-bindgen", module, "--target", "web", "--out-dir", "pkg", "--omit-default-module-path"]);
  };
  unlessFresh("wasm-core/pkg", coreSources, build, profile === "quick" ? ["quick", "release"] : ["release"]);
}
