import { expose } from "comlink";
import { Services } from "../../../lib/engine/services.ts";
import init from "../../../wasm-core/pkg/pagewalk_core.js";

/** The first message holds the core. */
async function start({ data }: MessageEvent<Uint8Array>): Promise<void> {
  await init({ module_or_path: data });
  expose(new Services());
  postMessage("ready");
}

addEventListener("message", (message) => start(message).catch(reportError), { once: true });
