import { expose } from "comlink";
import init from "../../wasm-core/pkg/pagewalk_core.js";
import { Services } from "./services.ts";

/** The first message holds the core, or its address. */
async function start({ data }: MessageEvent<string | Uint8Array>): Promise<void> {
  await init({ module_or_path: data });
  expose(new Services());
  postMessage("ready");
}

addEventListener("message", (message) => start(message).catch(reportError), { once: true });
