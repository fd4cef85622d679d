// Accesses per second, in turns with version 1, with a bare loop that makes the same loads, and with pycachesim.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { outputOf, projectRoot, run } from "../lib/shell.mjs";
import { cache, rustToolchain, wasmTarget } from "../lib/toolchain.mjs";
import { median, millisecondsFor, open, rounded, scenarioText, twoLevels } from "./common.mjs";
import { startReleased } from "./released.mjs";

const [warmUps, rounds, accessesPerRound] = [8, 15, 2 ** 20];
const works = [
  { name: "TLB hits, 128 KiB", scheme: "native", bytes: 2 ** 17, coldCount: 2e8 },
  { name: "Native walks, 8 GiB", scheme: "native", bytes: 2 ** 33, coldCount: 3e7 },
  { name: "Nested walks, 8 GiB", scheme: "nested", bytes: 2 ** 33, coldCount: 3e7 },
];

const [bare, python] = [await buildBareLoop(), pythonWithPeer()];
/** @type {Record<string, object>} */
const table = {};
for (const work of works) table[work.name] = await measure(work);
console.log(`Millions of accesses per second: medians of ${rounds} rounds of ${accessesPerRound}, after warming up.`);
console.table(table);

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

function pythonWithPeer() {
  const [folder, python] = [join(cache, "peer"), join(cache, "peer/bin/python")];
  if (outputOf([python, "-c", "import cachesim"]) === undefined) {
    run(["python3", "-m", "venv", folder]);
    run([python, "-m", "pip", "install", "--quiet", "pycachesim==0.3.1"]);
  }
  return python;
}

/** @param {{ scheme: string, bytes: number, coldCount: number }} work */
async function measure({ scheme, bytes, coldCount }) {
  const work = { scheme, bytes, machine: twoLevels, count: 1e9 };
  const runs = [open(work).run(0), startReleased(scenarioText(work))];
  const state = bare.prepare(bytes / 4096, Number(scheme === "nested"));
  const peer = spawn(python, [join(projectRoot, "scripts/bench/peer.py"), `${bytes}`, `${accessesPerRound}`]);
  const samples = [];
  for (let round = 1; round <= warmUps + rounds; round++) {
    const end = round * accessesPerRound;
    const [pagewalk = 0, released = 0] = runs.map((run) =>
      millisecondsFor(() => {
        while (JSON.parse(run.count(end)).action < end);
      }),
    );
    const limit = millisecondsFor(() => bare.access(state, accessesPerRound));
    peer.stdin.write("\n");
    const [line] = await once(peer.stdout, "data");
    if (round > warmUps) samples.push({ pagewalk, released, limit, peer: Number(line) });
  }
  peer.stdin.end();
  for (const run of runs) run.free();
  return summary(samples, (commandTime({ ...work, count: coldCount }) * accessesPerRound) / coldCount);
}

/**
 * The whole of `pagewalk run`, from starting Node to its exit.
 * @param {import("./common.mjs").Work} work
 */
function commandTime(work) {
  const command = [process.execPath, "build/cli/pagewalk.js", "run", "-"];
  return millisecondsFor(() => run(command, { input: scenarioText(work), stdio: "pipe" }));
}

/**
 * @param {Record<"pagewalk" | "released" | "limit" | "peer", number>[]} samples
 * @param {number} cold What the command takes for the accesses of one round.
 */
function summary(samples, cold) {
  /** @param {keyof (typeof samples)[number]} who */
  const time = (who) => median(samples.map((sample) => sample[who]));
  /** @param {keyof (typeof samples)[number]} who */
  const timesAsFastAs = (who) => rounded(median(samples.map((sample) => sample[who] / sample.pagewalk)));
  return {
    Pagewalk: rounded(accessesPerRound / time("pagewalk") / 1000),
    "Bare loop": rounded(accessesPerRound / time("limit") / 1000),
    "÷ version 1": timesAsFastAs("released"),
    "÷ pycachesim": timesAsFastAs("peer"),
    "÷ bare loop": timesAsFastAs("limit"),
    "The command from cold ÷ bare loop": rounded(time("limit") / cold),
  };
}
