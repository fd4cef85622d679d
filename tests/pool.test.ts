import { expect, test } from "vitest";
import { Pool } from "../web/state/workers/pool.ts";

/** Workers whose every run lasts until the test ends it. */
function poolOf(lanes, limits) {
  const [answers, runs] = [{}, {}];
  const start = async () => {
    let hear = () => {};
    const sample = (_, lane) =>
      new Promise((resolve, reject) => Object.assign(runs, { [lane]: { resolve, reject, hear } }));
    return { stop() {}, sampler: { watch: (listener) => (hear = listener), sample, heldBytes: () => 0 } };
  };
  const jobs = lanes.map((lane) => ({ lane }));
  const pool = new Pool(
    {
      start,
      next: (running) => jobs.find((job) => !answers[job.lane] && !running.includes(job)),
      finish: ({ lane }, answer) => Object.assign(answers, { [lane]: answer }),
      changed() {},
    },
    limits,
  );
  pool.update(() => true);
  const running = async () => {
    await new Promise(setImmediate);
    return pool.runners.map(({ job }) => job.lane).join(" ");
  };
  return { answers, runs, running };
}

test("lanes run side by side, and one gives way when they outgrow the budget", async () => {
  const { answers, runs, running } = poolOf(["a", "b", "c", "d"], { workers: 2, bytes: 100 });
  expect(await running()).toBe("a b");
  runs.a.resolve({ value: 1 });
  expect(await running()).toBe("c b");
  runs.c.hear({ bytes: 60 });
  runs.b.hear({ bytes: 60 });
  expect(await running()).toBe("c");
  runs.c.hear({ bytes: 500 });
  runs.c.resolve({ value: 3 });
  expect([await running(), answers]).toEqual(["b", { a: { value: 1 }, c: { value: 3 } }]);
});

test("a run that has no memory tries again alone, and only then is a message", async () => {
  const { answers, runs, running } = poolOf(["a", "b"], { workers: 2, bytes: 100 });
  const trap = new WebAssembly.RuntimeError("unreachable");
  await running();
  runs.a.reject(trap);
  expect(await running()).toBe("b");
  runs.b.resolve({ value: 2 });
  expect(await running()).toBe("a");
  runs.a.reject(trap);
  expect([await running(), answers.a.diagnostic.message]).toEqual(["", "The simulator ran out of memory."]);
});
