import { wrap } from "comlink";
import firstScreenCore from "../../wasm-core/pkg/first-screen/pagewalk_core_bg.wasm?url";
import fullCore from "../../wasm-core/pkg/pagewalk_core_bg.wasm?url";
import type { Session } from "./session.ts";

type Asynchronous<T> = {
  [Method in keyof T]: T[Method] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>> | Result
    : never;
};

export type Engine = Asynchronous<Session>;

export interface Started {
  engine: Engine;
  stop(): void;
}

// Both builds have one interface. The small one keeps the first load within its budget.
const builds = { "first-screen": firstScreenCore, full: fullCore };

/** Runs the core in a worker or, where workers are refused, on this thread. */
export function startEngine(build: keyof typeof builds): Promise<Started> {
  return inWorker(new URL(builds[build], import.meta.url).href).catch(onThisThread);
}

function inWorker(core: string): Promise<Started> {
  return new Promise((resolve, reject) => {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const ready = (): void => resolve({ engine: wrap<Session>(worker), stop: () => worker.terminate() });
    worker.addEventListener("error", reject);
    worker.addEventListener("message", ready, { once: true });
    worker.postMessage(core);
  });
}

// A thread can load the core only once, so it is the full one.
async function onThisThread(): Promise<Started> {
  const [core, { Session }] = await Promise.all([
    import("../../wasm-core/pkg/pagewalk_core.js"),
    import("./session.ts"),
  ]);
  await core.default();
  return { engine: new Session(), stop: () => {} };
}
