import { runScenario } from "../../lib/engine/runs.ts";

/** The accesses that a file comes to, as "write 0x10 8", and what it was taken for. */
export async function replay(contents, keys = {}, scenario = {}) {
  const [accesses, seen] = [[], {}];
  const [result] = await runScenario(
    JSON.stringify({ schemes: ["native"], program: [{ op: "trace", file: "t", fetches: true, ...keys }], ...scenario }),
    {
      find: () => new Blob([contents]),
      onTraces: ([trace]) => void Object.assign(seen, trace),
      onAction: ([{ access, address, bytes }]) => void accesses.push(`${access} ${address} ${bytes}`),
    },
  );
  return { ...seen, accesses, counters: result.counters };
}

export const refusal = (...args) =>
  replay(...args).then(
    () => "accepted",
    ({ diagnostic }) => `${diagnostic.line}: ${diagnostic.message}`,
  );
