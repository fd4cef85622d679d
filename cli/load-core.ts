import { initSync } from "../wasm-core/pkg/pagewalk_core.js";
import core from "../wasm-core/pkg/pagewalk_core_bg.wasm?url&inline";

initSync({ module: Buffer.from(core.slice(core.indexOf(",") + 1), "base64") });
