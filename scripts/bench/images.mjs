// A memory image is read in place, so its size should not matter. The tests' small kernel is grown with empty memory.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { millisecondsFor, rounded } from "./common.mjs";

const folder = mkdtempSync(join(tmpdir(), "pagewalk-bench-"));
const reportPeak = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

/**
 * Stretches the ELF file's last segment.
 * @param {number} bytes
 */
function grownImage(bytes) {
  const elf = readFileSync("tests/vectors/tiny-kernel/memory.elf");
  const last = Number(elf.readBigUInt64LE(32)) + (elf.readUInt16LE(56) - 1) * 56;
  for (const sizeField of [32, 40]) elf.writeBigUInt64LE(BigInt(bytes), last + sizeField);
  const path = join(folder, "memory.elf");
  writeFileSync(path, elf);
  truncateSync(path, Number(elf.readBigUInt64LE(last + 8)) + bytes);
  return path;
}

/**
 * Runs the command, and keeps what it prints in `output`.
 * @param {string} output
 * @param {string[]} words
 */
function measure(output, ...words) {
  let peak = 0;
  const milliseconds = millisecondsFor(() => {
    const command = ["--import", reportPeak, "build/cli/pagewalk.js", ...words];
    const { status, stdout, stderr } = spawnSync(process.execPath, command, { encoding: "utf8" });
    if (status !== 0) throw new Error(stderr);
    writeFileSync(output, stdout);
    peak = Number(stderr.trim().split("\n").at(-1));
  });
  return `${rounded(milliseconds / 1000)} s, ${Math.round(peak / 1024)} MiB`;
}

/** @type {Record<string, object>} */
const rows = {};
for (const mebibytes of [688, 16 * 1024]) {
  const scenario = join(folder, `${mebibytes}.json`);
  const imported = measure(scenario, "import", grownImage(mebibytes * 2 ** 20));
  rows[`${mebibytes} MiB`] = { import: imported, run: measure(join(folder, "counters.txt"), "run", scenario) };
}
rmSync(folder, { recursive: true });
console.table(rows);
