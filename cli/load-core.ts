import { initSync } from "../wasm-core/pkg/pagewalk_core.js";
import core from "../wasm-core/pkg/pagewalk_core_bg.wasm?base64";

initSync({ module: Buffer.from(core, "base64") });
