import { expose } from "comlink";
import init from "../../wasm-core/pkg/pagewalk_core.js";
import { Session } from "./session.ts";

await init();
expose(new Session());
postMessage("ready");
