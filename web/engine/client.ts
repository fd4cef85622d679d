import { wrap } from "comlink";
import firstScreenCore from "../../wasm-core/pkg/first-screen/pagewalk_core_bg.wasm?url";
import fullCore from "../../wasm-core/pkg/pagewalk_core_bg.wasm?url";
import type { Services } from "./services.ts";

type Asynchronous<T> = {
  [Method in keyof T]: T[Method] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>> | Result
    : never;
};

export type Started = { [Name in keyof Services]: Asynchronous<Services[Name]> } & { stop(): void };
export type Engine = Started["engine"];

// Both builds have one interface. The small one keeps the first load within its budget.
const builds = { "first-screen": firstScreenCore, full: fullCore };

/** Runs the core in a worker or, where workers are refused, on this thread. */
export function startEngine(build: keyof typeof builds): Promise<Started> {
  return inWorker(new URL(builds[build], import.meta.url).href).catch(onThisThread);
}

function inWorker(core: string): Promise<Started> {
  return new Promise((resolve, reject) => {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const { engine, lockstep, surveyor } = wrap(worker) as unknown as Started;
    const ready = (): void => resolve({ engine, lockstep, surveyor, stop: () => worker.terminate() });
    worker.addEventListener("error", reject);
    worker.addEventListener("message", ready, { once: true });
    worker.postMessage(core);
  });
}

// A thread can load the core only once, so it is the full one.
async function onThisThread(): Promise<Started> {
  const [core, { Services }] = await Promise.all([
    import("../../wasm-core/pkg/pagewalk_core.js"),
    import("./services.ts"),
  ]);
  await core.default();
  const { engine, lockstep, surveyor } = new Services();
  const stop = (): void => {
    for (const service of [engine, lockstep, surveyor]) service.cancel();
  };
  return { engine, lockstep, surveyor, stop };
}
