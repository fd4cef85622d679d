// Accesses per second, in turns with a bare loop that makes the same loads and with pycachesim.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { outputOf, projectRoot, run } from "../lib/shell.mjs";
import { cache, rustToolchain, wasmTarget } from "../lib/toolchain.mjs";
import { median, millisecondsFor, open, rounded, twoLevels } from "./common.mjs";

const [warmUps, rounds, accessesPerRound] = [8, 15, 2 ** 20];
const works = [
  { name: "TLB hits, 128 KiB", scheme: "native", bytes: 2 ** 17 },
  { name: "Native walks, 8 GiB", scheme: "native", bytes: 2 ** 33 },
  { name: "Nested walks, 8 GiB", scheme: "nested", bytes: 2 ** 33 },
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

/** @param {{ scheme: string, bytes: number }} work */
async function measure({ scheme, bytes }) {
  const ours = open({ scheme, bytes, machine: twoLevels, count: 1e9 }).run(0);
  const state = bare.prepare(bytes / 4096, Number(scheme === "nested"));
  const peer = spawn(python, [join(projectRoot, "scripts/bench/peer.py"), `${bytes}`, `${accessesPerRound}`]);
  const samples = [];
  for (let round = 1; round <= warmUps + rounds; round++) {
    const end = round * accessesPerRound;
    const pagewalk = millisecondsFor(() => {
      while (JSON.parse(ours.count(end)).action < end);
    });
    const limit = millisecondsFor(() => bare.access(state, accessesPerRound));
    peer.stdin.write("\n");
    const [line] = await once(peer.stdout, "data");
    if (round > warmUps) samples.push({ pagewalk, limit, peer: Number(line) });
  }
  peer.stdin.end();
  ours.free();
  return summary(samples);
}

/** @param {Record<"pagewalk" | "limit" | "peer", number>[]} samples */
function summary(samples) {
  /** @param {"pagewalk" | "limit" | "peer"} who */
  const rate = (who) => rounded(accessesPerRound / median(samples.map((sample) => sample[who])) / 1000);
  /** @param {"pagewalk" | "limit"} who */
  const timesPeer = (who) => rounded(median(samples.map((sample) => sample.peer / sample[who])));
  return {
    Pagewalk: rate("pagewalk"),
    pycachesim: rate("peer"),
    "Bare loop": rate("limit"),
    "Pagewalk / peer": timesPeer("pagewalk"),
    "Bare / peer": timesPeer("limit"),
  };
}
