import { wrap } from "comlink";
import init from "../../../wasm-core/pkg/pagewalk_core.js";
import { coreBytes, newWorker } from "./bundled.ts";
import type { WorkerServices } from "./services.ts";

type Asynchronous<T> = {
  [Method in keyof T]: T[Method] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>> | Result
    : never;
};

/** One copy of the core. */
export type Started = { [Name in keyof WorkerServices]: Asynchronous<WorkerServices[Name]> } & { stop(): void };
export type Engine = Started["engine"];

let loading: Promise<Uint8Array> | undefined;

/** Fetches the core once. This thread gets a copy too, with which it parses text. */
export function loadCore(): Promise<Uint8Array> {
  loading ??= coreBytes().then((bytes) => init({ module_or_path: bytes }).then(() => bytes));
  return loading;
}

/** Runs the core in a new worker or, where workers are refused, on this thread. */
export async function startEngine(): Promise<Started> {
  return inWorker(await loadCore()).catch(onThisThread);
}

function inWorker(core: Uint8Array): Promise<Started> {
  return new Promise((resolve, reject) => {
    const worker = newWorker();
    const { designs, engine, images, lockstep, sampler, snapshots } = wrap(worker) as unknown as Started;
    const ready = (): void =>
      resolve({ designs, engine, images, lockstep, sampler, snapshots, stop: () => worker.terminate() });
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      reject(event);
    });
    worker.addEventListener("message", ready, { once: true });
    worker.postMessage(core);
  });
}

async function onThisThread(): Promise<Started> {
  const services = new (await import("./services.ts")).WorkerServices();
  const stop = (): void => {
    for (const service of Object.values(services)) service.cancel();
  };
  return { ...services, stop };
}
