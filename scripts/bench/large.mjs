// Long runs and large machines. Each case has a process of its own, so that its memory is its own.
import { memoryBytes } from "../../wasm-core/pkg/pagewalk_core.js";
import { outputOf } from "../lib/shell.mjs";
import { millisecondsFor, open, rounded, twoLevels } from "./common.mjs";

const xeon = { preset: "xeon-6138" };
const seeks = 40;
const lanes = [
  ...["native", "nested", "shadow", "agile", "dsp", "tpt", "dmt", "pvdmt", "xen-pv", "fpt", "asap"].map((scheme) => ({
    scheme,
  })),
  ...["nested", "pvdmt"].map((scheme) => ({ scheme, depth: 2 })),
];

/** @type {Record<string, () => object>} */
const cases = {
  ...Object.fromEntries(
    lanes.map((lane) => [`GUPS, 128 GiB, ${Object.values(lane).join(", depth ")}`, () => gups(lane)]),
  ),
  "Nested, 1 GiB, 1M accesses": () => timeline({ machine: twoLevels, count: 1e6 }),
  "Nested, 1 GiB, 10M accesses": () => timeline({ machine: twoLevels, count: 1e7 }),
  "The same as GUPS on xeon-6138": () => timeline({ machine: xeon, pattern: "gups", count: 1e7 }),
};

/** @param {object} scheme */
function gups(scheme) {
  const time = millisecondsFor(() => {
    const run = open({ scheme, machine: xeon, bytes: 2 ** 37, pattern: "gups", count: 1e6 }).run(0);
    while (!JSON.parse(run.count(Infinity)).done);
  });
  return { seconds: rounded(time / 1000) };
}

/**
 * Runs to the end as Walk does, keeping checkpoints, and then seeks back and forth.
 * @param {{ machine: object, pattern?: string, count: number }} work
 */
function timeline(work) {
  const handle = open({ scheme: "nested", bytes: 2 ** 30, ...work }).timeline(0);
  /** @param {number} action */
  const seek = (action) =>
    millisecondsFor(() => {
      handle.seek(action, 0);
      while (!JSON.parse(handle.work()).done);
      JSON.parse(handle.snapshot());
    });
  const seconds = rounded(seek(work.count - 1) / 1000);
  // Multiples of the golden ratio land evenly, in no order.
  const times = Array.from({ length: seeks }, (_, number) => seek(Math.floor(((number * 0.618034) % 1) * work.count)));
  return { seconds, "slowest seek, ms": rounded(Math.max(...times)) };
}

const asked = cases[process.argv[2] ?? ""];
if (asked) {
  const figures = asked();
  const [core, whole] = [memoryBytes() / 2 ** 20, process.resourceUsage().maxRSS / 1024].map(Math.round);
  console.log(JSON.stringify({ ...figures, "core, MiB": core, "process, MiB": whole }));
} else {
  const rows = Object.keys(cases).map((name) => [
    name,
    JSON.parse(outputOf([process.execPath, "scripts/bench/large.mjs", name]) ?? "{}"),
  ]);
  console.table(Object.fromEntries(rows));
}
