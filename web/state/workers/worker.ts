import { expose } from "comlink";
import init from "../../../wasm-core/pkg/pagewalk_core.js";
import { WorkerServices } from "./services.ts";

/** The first message holds the core. */
async function start({ data }: MessageEvent<Uint8Array>): Promise<void> {
  await init({ module_or_path: data });
  expose(new WorkerServices());
  postMessage("ready");
}

addEventListener("message", (message) => start(message).catch(reportError), { once: true });
