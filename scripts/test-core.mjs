import { buildFolder, rustToolchain, wasmTarget } from "./lib/toolchain.mjs";

const rust = rustToolchain();
/** @param {string[]} args */
const cargo = (...args) => rust(["cargo", ...args], { CARGO_INCREMENTAL: "0" });
cargo("fmt", "--all", "--check");
cargo("test", "--test", "core");
// The unit tests need a second build of the crate, and are too small to repay optimizing it.
cargo("test", "--lib", "--config", "profile.test.package.pagewalk-core.opt-level=0");
cargo("clippy", "--all-targets", "--", "--deny", "warnings");
cargo("clippy", "--workspace", "--target", wasmTarget, "--", "--deny", "warnings");

// The benchmark's bare loop belongs to no crate.
const bareLoop = ["--edition=2024", "../scripts/bench/bare_loop.rs"];
rust(["rustfmt", "--check", ...bareLoop]);
rust([
  "clippy-driver",
  ...bareLoop,
  "--crate-type=lib",
  "--emit=metadata",
  `--out-dir=${buildFolder}`,
  "--deny=warnings",
]);
