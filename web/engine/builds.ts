// Where the site keeps the core and its worker. In the single file, builds-inline.ts takes this one's place.
import firstScreen from "../../wasm-core/pkg/first-screen/pagewalk_core_bg.wasm?url";
import full from "../../wasm-core/pkg/pagewalk_core_bg.wasm?url";

/** Both have one interface. The small one keeps the first load within its budget. */
export type Build = "first-screen" | "full";

export function coreOf(build: Build): string | Uint8Array {
  return new URL(build === "full" ? full : firstScreen, import.meta.url).href;
}

export function newWorker(): Worker {
  return new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
}
