// Rewrites the TypeScript types and the JSON Schema from the Rust types.
import { rustToolchain } from "./lib/toolchain.mjs";

rustToolchain()(["cargo", "test", "--lib", "generated"], { UPDATE_EXPECT: "1" });
