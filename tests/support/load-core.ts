import { readFileSync } from "node:fs";
import { initSync } from "../../wasm-core/pkg/pagewalk_core.js";

initSync({ module: readFileSync("wasm-core/pkg/pagewalk_core_bg.wasm") });
