import { existsSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fail, outputOf, projectRoot, run, say } from "./shell.mjs";

export const wasmTarget = "wasm32-unknown-unknown";
const crateFolder = join(projectRoot, "wasm-core");

const condaRust = "1.96";
export const cache =
  process.env.PAGEWALK_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "pagewalk");

/**
 * Finds or installs a Rust that builds WebAssembly, with wasm-pack and wasm-bindgen.
 * @returns {(command: string[], env?: Record<string, string>) => void} runs a command with it, in the crate
 */
export function rustToolchain() {
  const prefix = systemRust() ?? condaEnvironment() ?? rustupTarget() ?? explainWhatToInstall();
  const bindgenVersion = lockedVersion("wasm-bindgen");
  const tools = join(cache, `tools-${bindgenVersion}`);
  const PATH = [join(tools, "bin"), process.env.PATH].join(delimiter);
  /** @param {Record<string, string>} [env] */
  const options = (env) => ({ cwd: crateFolder, env: { ...process.env, PATH, ...env } });
  /** @param {string} tool */
  const versionOf = (tool) => outputOf([...prefix, tool, "--version"], options());
  // Unoptimized builds of these tools are fast enough, and compile several times sooner.
  const install = [...prefix, "cargo", "install", "--debug", "--root", tools];

  if (versionOf("wasm-bindgen") !== `wasm-bindgen ${bindgenVersion}`) {
    say(`compiling wasm-bindgen ${bindgenVersion} into ${tools} (once, about two minutes)`);
    run([...install, "wasm-bindgen-cli", "--version", bindgenVersion, "--bin", "wasm-bindgen"], options());
  }
  if (!versionOf("wasm-pack")) {
    say(`compiling wasm-pack into ${tools} (once, a few minutes)`);
    run([...install, "wasm-pack"], options());
  }
  return (command, env) => run([...prefix, ...command], options(env));
}

/** @param {string[]} prefix */
function buildsWasm(prefix) {
  const libraries = outputOf([...prefix, "rustc", "--print", "target-libdir", "--target", wasmTarget]);
  return libraries !== undefined && existsSync(libraries);
}

function systemRust() {
  return buildsWasm([]) ? [] : undefined;
}

function condaEnvironment() {
  const conda = ["micromamba", "mamba", "conda"].find((name) => outputOf([name, "--version"]));
  if (!conda) return undefined;
  const folder = join(cache, `rust-${condaRust}`);
  const prefix = [conda, "run", "-p", folder];
  if (!existsSync(folder) || !buildsWasm(prefix)) {
    say(`installing Rust ${condaRust} for WebAssembly into ${folder}, with ${conda}`);
    // An interrupted installation leaves a folder that conda refuses to reuse.
    rmSync(folder, { recursive: true, force: true });
    const packages = [`rust=${condaRust}`, `rust-std-${wasmTarget}=${condaRust}`, "wasm-pack"];
    run([conda, "create", "-y", "-q", "-p", folder, "--override-channels", "-c", "conda-forge", ...packages]);
  }
  return prefix;
}

function rustupTarget() {
  if (!outputOf(["rustup", "--version"])) return undefined;
  say(`adding the ${wasmTarget} target, with rustup`);
  run(["rustup", "target", "add", wasmTarget]);
  return [];
}

function explainWhatToInstall() {
  return fail("building needs Rust. Install rustup (https://rustup.rs) or micromamba, then run this again.");
}

/** @param {string} crate */
function lockedVersion(crate) {
  const lockFile = readFileSync(join(crateFolder, "Cargo.lock"), "utf8");
  const version = new RegExp(`name = "${crate}"\\s+version = "(.+)"`).exec(lockFile)?.[1];
  return version ?? fail(`${crate} is missing from wasm-core/Cargo.lock.`);
}
