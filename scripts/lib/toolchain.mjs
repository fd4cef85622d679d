import { existsSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fail, outputOf, projectRoot, run, say } from "./shell.mjs";

export const wasmTarget = "wasm32-unknown-unknown";
const crateFolder = join(projectRoot, "wasm-core");

const condaRust = "1.96";
export const cache =
  process.env.PAGEWALK_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "pagewalk");
/** Outside the checkout, so that a fresh clone finds the libraries compiled. */
export const buildFolder = join(cache, "target");

/**
 * Finds or installs a Rust that builds WebAssembly, with wasm-bindgen.
 * @returns {(command: string[], env?: Record<string, string>) => void} runs a command with it, in the crate
 */
export function rustToolchain() {
  const prefix = systemRust() ?? condaEnvironment() ?? rustupTarget() ?? explainWhatToInstall();
  const bindgenVersion = lockedVersion("wasm-bindgen");
  const tools = join(cache, `tools-${bindgenVersion}`);
  const PATH = [join(tools, "bin"), process.env.PATH].join(delimiter);
  /** @param {Record<string, string>} [env] */
  const options = (env) => ({ cwd: crateFolder, env: { ...process.env, PATH, CARGO_TARGET_DIR: buildFolder, ...env } });
  if (outputOf([...prefix, "wasm-bindgen", "--version"], options()) !== `wasm-bindgen ${bindgenVersion}`) {
    say(`compiling wasm-bindgen ${bindgenVersion} into ${tools} (once, about two minutes)`);
    // An unoptimized build is fast enough, and compiles several times sooner.
    const install = ["cargo", "install", "--debug", "--root", tools, "wasm-bindgen-cli", "--bin", "wasm-bindgen"];
    run([...prefix, ...install, "--version", bindgenVersion]);
  }
  claimBuildFolder();
  return (command, env) => run([...prefix, ...command], options(env));
}

/** Cargo judges freshness by dates, so it could take another checkout's build for this one's. */
function claimBuildFolder() {
  const owner = join(buildFolder, "checkout");
  if (existsSync(owner) && readFileSync(owner, "utf8") === projectRoot) return;
  for (const root of ["src/lib.rs", "interpreter/src/lib.rs"])
    utimesSync(join(crateFolder, root), new Date(), new Date());
  mkdirSync(buildFolder, { recursive: true });
  writeFileSync(owner, projectRoot);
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
    const packages = [`rust=${condaRust}`, `rust-std-${wasmTarget}=${condaRust}`];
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
