// Runs kernel.s under QEMU, and keeps its memory and what the monitor prints of it. It needs as, ld and
// qemu-system-x86_64. The example and the lesson on a real machine take their entries from that image.
import "../build.mjs";
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { run } from "../lib/shell.mjs";

const [folder, kept] = [mkdtempSync(join(tmpdir(), "pagewalk-")), "tests/vectors/tiny-kernel"];
const [object, kernel] = [join(folder, "kernel.o"), join(folder, "kernel")];
const [image, scenario] = [join(folder, "memory.elf"), join(folder, "all.json")];
run(["as", "--32", "-o", object, "scripts/tiny-kernel/kernel.s"]);
run([
  "ld",
  "-m",
  "elf_i386",
  "-N",
  "--no-warn-rwx-segments",
  "-Ttext",
  "0x100000",
  "-e",
  "start",
  "-o",
  kernel,
  object,
]);

const qemu = spawn("qemu-system-x86_64", "-m 4 -nodefaults -display none -qmp stdio -kernel".split(" ").concat(kernel));
const replies = createInterface({ input: qemu.stdout })[Symbol.asyncIterator]();

/** @param {object} request */
async function ask(request) {
  qemu.stdin.write(`${JSON.stringify(request)}\n`);
  for (;;) {
    const reply = JSON.parse((await replies.next()).value);
    if ("return" in reply) return reply.return;
  }
}

/** @param {string} line */
const monitor = (line) => ask({ execute: "human-monitor-command", arguments: { "command-line": line } });

await ask({ execute: "qmp_capabilities" });
while (!/RIP=0+40001/.test(await monitor("info registers"))) await new Promise((resume) => setTimeout(resume, 100));
await monitor("stop");
mkdirSync(kept, { recursive: true });
for (const name of ["registers", "tlb", "mem"])
  writeFileSync(`${kept}/info-${name}.txt`, (await monitor(`info ${name}`)).replaceAll("\r", ""));
// Only the kernel's own memory, and not the firmware's.
await monitor(`dump-guest-memory ${image} 0x100000 0x20000`);
await ask({ execute: "quit" });
writeFileSync(`${kept}/memory.elf`, readFileSync(image));

/** @param {string[]} args */
const pagewalk = (...args) =>
  JSON.parse(execFileSync(process.execPath, ["build/cli/pagewalk.js", ...args], { encoding: "utf8" }));
const imported = pagewalk("import", image);
writeFileSync(scenario, JSON.stringify(imported));
/** @type {{ mappings: import("../../lib/engine/generated.ts").Mapping[] }} */
const { mappings } = pagewalk("map", scenario, "--json");
// A read of every page makes the excerpt hold every table.
const reads = mappings.flatMap(({ start, size, pageSize }) =>
  Array.from({ length: Number(size) / Number(pageSize) }, (_, page) => ({
    op: "read",
    mode: "supervisor",
    address: `0x${(BigInt(start) + BigInt(page * Number(pageSize))).toString(16)}`,
  })),
);
for (const file of ["scenarios/machines/1-tiny-kernel.json", "scenarios/lessons/20-real-machine.json"]) {
  const example = JSON.parse(readFileSync(file, "utf8"));
  writeFileSync(scenario, JSON.stringify({ ...imported, program: [...reads, ...example.program] }));
  const { registers, ram, memory } = pagewalk("import", scenario, "--excerpt");
  writeFileSync(file, `${JSON.stringify({ ...example, registers, ram, memory }, null, 2)}\n`);
}
rmSync(folder, { recursive: true });
