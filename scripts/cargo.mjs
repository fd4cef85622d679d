// Runs cargo in the crate with the project's toolchain: node scripts/cargo.mjs test shadow
import { rustToolchain } from "./lib/toolchain.mjs";

rustToolchain()(["cargo", ...process.argv.slice(2)]);
