// Accesses per second in WebAssembly, beside a bare loop that does the same loads, in one run.
import "./setup.mjs";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "./lib/shell.mjs";
import { rustToolchain, wasmTarget } from "./lib/toolchain.mjs";

const rounds = 7;
const accessesPerRound = 2 ** 20;
const tlb = [
  { entries: 64, ways: 4 },
  { entries: 1536, ways: 12 },
];
const works = [
  { name: "TLB hits, 128 KiB", scheme: "native", bytes: 2 ** 17 },
  { name: "Native walks, 8 GiB", scheme: "native", bytes: 2 ** 33 },
  { name: "Nested walks, 8 GiB", scheme: "nested", bytes: 2 ** 33 },
];

// Imported only now, because set-up has just built it.
const core = await import("../wasm-core/pkg/pagewalk_core.js");
core.initSync({ module: readFileSync(join(projectRoot, "wasm-core/pkg/pagewalk_core_bg.wasm")) });
const bare = await buildBareLoop();

console.log(
  `Millions of accesses per second: the median of ${rounds} rounds of ${accessesPerRound}, after warming up.`,
);
console.table(Object.fromEntries(works.map((work) => [work.name, measure(work)])));

async function buildBareLoop() {
  const [source, output] = [join(projectRoot, "scripts/bench/bare_loop.rs"), join(projectRoot, "build/bare_loop.wasm")];
  mkdirSync(join(projectRoot, "build"), { recursive: true });
  rustToolchain()([
    "rustc",
    "--edition=2024",
    "--crate-type=cdylib",
    "-O",
    "--target",
    wasmTarget,
    source,
    "-o",
    output,
  ]);
  const { instance } = await WebAssembly.instantiate(readFileSync(output));
  return /** @type {Record<"prepare" | "access", (first: number, second: number) => number>} */ (instance.exports);
}

/** @param {{ scheme: string, bytes: number }} work */
function measure({ scheme, bytes }) {
  const scenario = {
    schemes: [scheme],
    machine: { tlb },
    processes: [{ name: "app", regions: [{ name: "heap", start: "0x7f0000000000", size: bytes, populate: true }] }],
    program: [{ op: "workload", pattern: "random", region: "heap", count: 1e9 }],
  };
  const run = new core.ScenarioHandle(JSON.stringify(scenario), "[]", new core.ShelfHandle()).run(0);
  const state = bare.prepare(bytes / 4096, Number(scheme === "nested"));
  let [target, done] = [0, 0];
  const ours = () => {
    for (target += accessesPerRound; done < target; ) done = JSON.parse(run.count(Infinity)).action;
  };
  const theirs = () => bare.access(state, accessesPerRound);

  // Warming up sets every accessed bit, and gives the engine time to optimize.
  for (let round = 0; round < 8; round++) [ours, theirs].forEach(rate);
  const samples = Array.from({ length: rounds }, () => ({ pagewalk: rate(ours), limit: rate(theirs) }));
  run.free();
  const [pagewalk, limit] = [
    median(samples.map((sample) => sample.pagewalk)),
    median(samples.map((sample) => sample.limit)),
  ];
  return { Pagewalk: rounded(pagewalk), "Bare loop": rounded(limit), Ratio: rounded(pagewalk / limit) };
}

/** @param {() => unknown} round */
function rate(round) {
  const start = performance.now();
  round();
  return accessesPerRound / (performance.now() - start) / 1000;
}

/** @param {number[]} values */
function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

/** @param {number} value */
function rounded(value) {
  return Number(value.toPrecision(3));
}
