// The core of version 1, built from the repository's history, so that both can take turns in one run.
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { run } from "../lib/shell.mjs";
import { cache, rustToolchain, wasmTarget } from "../lib/toolchain.mjs";

const commit = "212da04";
const folder = join(cache, `released-${commit}`);
const module = join(folder, "pkg/pagewalk_core_bg.wasm");

if (!existsSync(module)) {
  const [rust, archive] = [rustToolchain(), join(folder, "source.tar")];
  mkdirSync(folder, { recursive: true });
  run(["git", "archive", "--output", archive, commit, "wasm-core"]);
  run(["tar", "-xf", archive, "-C", folder]);
  const manifest = join(folder, "wasm-core/Cargo.toml");
  rust(["cargo", "build", "--lib", "--release", "--target", wasmTarget, "--manifest-path", manifest], {
    CARGO_TARGET_DIR: folder,
    // Its own flags, in place of today's.
    RUSTFLAGS: "-C link-arg=--keep-section=target_features",
  });
  const built = join(folder, wasmTarget, "release/pagewalk_core.wasm");
  rust(["wasm-bindgen", built, "--target", "web", "--out-dir", join(folder, "pkg")]);
  renameSync(join(folder, "pkg/pagewalk_core.js"), join(folder, "pkg/pagewalk_core.mjs"));
}

const core = await import(pathToFileURL(join(folder, "pkg/pagewalk_core.mjs")).href);
core.initSync({ module: readFileSync(module) });

/**
 * @param {string} text
 * @returns {import("../../wasm-core/pkg/pagewalk_core.js").RunHandle}
 */
export function startReleased(text) {
  return new core.ScenarioHandle(text, "[]", new core.ShelfHandle()).run(0);
}
