import { rustToolchain, wasmTarget } from "./lib/toolchain.mjs";

const rust = rustToolchain();
rust(["cargo", "fmt", "--check"]);
rust(["cargo", "test"]);
rust(["cargo", "clippy", "--all-targets", "--", "--deny", "warnings"]);
rust(["cargo", "clippy", "--target", wasmTarget, "--", "--deny", "warnings"]);
