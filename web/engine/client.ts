import { wrap } from "comlink";
import { type Build, coreOf, newWorker } from "./builds.ts";
import type { Services } from "./services.ts";

type Asynchronous<T> = {
  [Method in keyof T]: T[Method] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>> | Result
    : never;
};

export type Started = { [Name in keyof Services]: Asynchronous<Services[Name]> } & { stop(): void };
export type Engine = Started["engine"];

/** Runs the core in a worker or, where workers are refused, on this thread. */
export function startEngine(build: Build): Promise<Started> {
  return inWorker(build).catch(onThisThread);
}

function inWorker(build: Build): Promise<Started> {
  return new Promise((resolve, reject) => {
    const worker = newWorker();
    const { engine, lockstep, surveyor, framer } = wrap(worker) as unknown as Started;
    const ready = (): void => resolve({ engine, lockstep, surveyor, framer, stop: () => worker.terminate() });
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      reject(event);
    });
    worker.addEventListener("message", ready, { once: true });
    worker.postMessage(coreOf(build));
  });
}

// A thread can load the core only once, so it is the full one.
async function onThisThread(): Promise<Started> {
  const [core, { Services }] = await Promise.all([
    import("../../wasm-core/pkg/pagewalk_core.js"),
    import("./services.ts"),
  ]);
  await core.default({ module_or_path: coreOf("full") });
  const services = new Services();
  const stop = (): void => {
    for (const service of Object.values(services)) service.cancel();
  };
  return { ...services, stop };
}
