// Brings the npm packages and the WebAssembly core up to date. Does nothing when both are.
import { unlessFresh } from "./lib/freshness.mjs";
import { run, say } from "./lib/shell.mjs";
import { rustToolchain } from "./lib/toolchain.mjs";

unlessFresh("node_modules", ["package-lock.json"], () => {
  say("installing npm packages");
  run(["npm", "ci", "--include=dev", "--ignore-scripts"]);
});

unlessFresh(
  "wasm-core/pkg",
  ["src", ".cargo", "Cargo.toml", "Cargo.lock"].map((path) => `wasm-core/${path}`),
  () => {
    const rust = rustToolchain();
    say("building the WebAssembly core");
    const build = ["wasm-pack", "build", "--release", "--target", "web", "--mode", "no-install", "--no-pack"];
    rust(build);
    rust([...build, "--out-dir", "pkg/first-screen", "--features", "first-screen"], {
      CARGO_PROFILE_RELEASE_OPT_LEVEL: "z",
    });
  },
);
