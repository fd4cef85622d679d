import { expose } from "comlink";
import init from "../../wasm-core/pkg/pagewalk_core.js";
import { Services } from "./services.ts";

// The first message names the build to load.
const { data } = await new Promise<MessageEvent<string>>((hear) => addEventListener("message", hear, { once: true }));
await init({ module_or_path: data });
expose(new Services());
postMessage("ready");
