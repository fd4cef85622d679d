// Ten times the operations should take about ten times as long, under every scheme.
import { millisecondsFor, openText, rounded } from "./common.mjs";

const [page, start] = [4096, 0x1000_0000];
const schemes = ["nested", "shadow", "agile", "dsp", "tpt", "dmt", "pvdmt", "xen-pv", "fpt", "ecpt", "asap", "hspt"];

/** @typedef {(count: number) => { regions: object[], program: object[] }} Program */

/**
 * @param {number} count
 * @param {(number: number) => object} operation
 */
const times = (count, operation) => Array.from({ length: count }, (_, number) => operation(number));

/**
 * @param {number} stride
 * @returns {Program}
 */
const maps = (stride) => (count) => ({
  regions: [],
  program: times(count, (n) => ({ op: "map", name: `r${n}`, start: start + n * stride, size: page, populate: true })),
});

/**
 * Touches a page for each operation, and then applies one to each.
 * @param {object} operation
 * @returns {Program}
 */
const onEachPage = (operation) => (count) => ({
  regions: [{ name: "heap", start, size: count * page, populate: true }],
  program: [
    { op: "workload", pattern: "strided", region: "heap", count },
    ...times(count, (n) => ({ ...operation, address: start + n * page, size: page })),
  ],
});

/** @type {Record<string, Program>} */
const programs = {
  "map, apart": maps(2 ** 23),
  "map, near": maps(2 ** 20),
  "map, adjacent": maps(page),
  protect: onEachPage({ op: "protect", permissions: "r" }),
  unmap: onEachPage({ op: "unmap" }),
  reclaim: onEachPage({ op: "reclaim" }),
  balloon: onEachPage({ op: "balloon" }),
};

/**
 * The best of three runs, without reading the scenario.
 * @param {string} scheme
 * @param {ReturnType<Program>} work
 */
function milliseconds(scheme, { regions, program }) {
  const machine = scheme === "hspt" ? { guest: { format: "sv39" } } : {};
  const scenario = openText(
    JSON.stringify({ schemes: [scheme], machine, processes: [{ name: "app", regions }], program }),
  );
  const once = () => {
    const run = scenario.run(0);
    while (!JSON.parse(run.count(Infinity)).done);
    run.free();
  };
  const best = Math.min(millisecondsFor(once), millisecondsFor(once), millisecondsFor(once));
  scenario.free();
  return best;
}

/**
 * @param {string} scheme
 * @param {Program} program
 */
function growth(scheme, program) {
  const [few, many] = [milliseconds(scheme, program(1000)), milliseconds(scheme, program(10_000))];
  return `${Math.round(many)} ms, ×${rounded(many / few)}`;
}

console.log("10,000 operations: their time, and its ratio to that of 1,000");
const row = (/** @type {string} */ scheme) =>
  Object.fromEntries(Object.entries(programs).map(([name, program]) => [name, growth(scheme, program)]));
console.table(Object.fromEntries(schemes.map((scheme) => [scheme, row(scheme)])));
