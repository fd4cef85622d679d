// Where the site keeps the core and its worker. In the single file, bundled-inline.ts takes this one's place.
import core from "../../../wasm-core/pkg/pagewalk_core_bg.wasm?url";

export async function coreBytes(): Promise<Uint8Array> {
  const response = await fetch(new URL(core, import.meta.url));
  if (!response.ok) throw new Error(`its core could not be fetched (status ${response.status})`);
  return new Uint8Array(await response.arrayBuffer());
}

export function newWorker(): Worker {
  return new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
}
