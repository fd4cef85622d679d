import { wrap } from "comlink";
import type { Session } from "./session.ts";

type Asynchronous<T> = {
  [Method in keyof T]: T[Method] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>> | Result
    : never;
};

export type Engine = Asynchronous<Session>;

/** Runs the core in a worker or, where workers are refused, on this thread. */
export function startEngine(): Promise<{ engine: Engine }> {
  return inWorker().catch(onThisThread);
}

// The engine is wrapped in an object because a promise would ask Comlink's proxy for `then`.
function inWorker(): Promise<{ engine: Engine }> {
  return new Promise((resolve, reject) => {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.addEventListener("error", reject);
    worker.addEventListener("message", () => resolve({ engine: wrap<Session>(worker) }), { once: true });
  });
}

async function onThisThread(): Promise<{ engine: Engine }> {
  const [core, { Session }] = await Promise.all([
    import("../../wasm-core/pkg/pagewalk_core.js"),
    import("./session.ts"),
  ]);
  await core.default();
  return { engine: new Session() };
}
