// The single file may fetch nothing, so it holds the core as bytes and starts its worker from a blob.
import { fromBase64 } from "@exodus/bytes/base64.js";
import core from "../../../wasm-core/pkg/pagewalk_core_bg.wasm?base64";
import InlineWorker from "./worker.ts?worker&inline";

export async function coreBytes(): Promise<Uint8Array> {
  return fromBase64(core);
}

export function newWorker(): Worker {
  return new InlineWorker();
}
