// What the paging homework of "Operating Systems: Three Easy Pieces" prints, as a raw dump. Answers become expectations.

import { refuse } from "../../engine/errors.ts";
import type { JsonObject } from "../../engine/json.ts";
import { counted } from "../../engine/quantities.ts";
import { type Conversion, hex, type Line, refuseLine } from "./lines.ts";

export const ostepMark =
  /^(ARG page size|PDBR:|page \d+:( ?[\da-f]{2}){16}|Page Table \(from|VA 0x[\da-f]+ \(decimal)/i;

const pasteAll = "Paste all that the homework's program prints.";

export function fromOstep(lines: Line[]): Conversion {
  const isMultilevel = lines.some((line) => /^(PDBR|page \d+:)/i.test(line.text));
  const [dump, program] = [isMultilevel ? multilevel(lines) : linear(lines), questionsIn(lines)];
  if (program.length === 0) refuse("It asks about no virtual address.", pasteAll);
  return {
    scenario: { schemes: ["native"], ...dump, program },
    found: `a ${isMultilevel ? "two-level" : "linear"} table and ${counted(program.length, "address", "addresses")}`,
  };
}

function questionsIn(lines: Line[]): JsonObject[] {
  const program: JsonObject[] = [];
  for (const line of lines) {
    const asked = /^(?:Virtual Address(?! Trace)|VA) (?:0x)?([^\s:]+)/i.exec(line.text)?.[1];
    if (asked && !/^[\da-f]{1,16}$/i.test(asked)) refuseLine(line, "has no hexadecimal address", pasteAll);
    if (asked) program.push({ op: "read", address: `0x${asked}` });
    const [, physical, value] =
      /--> (?:Translates to Physical Address )?(?:0x)?([\da-f]+) (?:\(decimal|--> Value: (?:0x)?([\da-f]+))/i.exec(
        line.text,
      ) ?? [];
    const latest = program.at(-1) ?? {};
    if (physical) latest.expect = { physical: `0x${physical}`, ...(value && { value: `0x${value}` }) };
    if (/--> (Fault|Invalid) \(/.test(line.text)) latest.expect = { fault: true };
  }
  return program;
}

/** Its text never states this geometry; the book does. */
function multilevel(lines: Line[]): JsonObject {
  const [pageBytes, pages] = [32, 128];
  const memory: JsonObject = {};
  for (const line of lines) {
    const [, page, bytes = ""] = /^page (\d+):(.*)/i.exec(line.text) ?? [];
    if (!page) continue;
    const address = hex(Number(page) * pageBytes);
    if (!/^[\da-f]{64}$/i.test(bytes.replaceAll(" ", "")))
      refuseLine(line, "does not have 32 bytes in hexadecimal", "Check that the line was not cut or wrapped.");
    if (address in memory) refuseLine(line, "gives a page for the second time", "Paste one problem at a time.");
    memory[address] = { bytes: bytes.trim() };
  }
  const missing = Array.from({ length: pages }, (_, page) => page).find((page) => !(hex(page * pageBytes) in memory));
  if (missing !== undefined) refuse(`Page ${missing} is missing from the dump.`, pasteAll);
  const root =
    lines.map((line) => /^PDBR: ?(0x[\da-f]+|\d+)/i.exec(line.text)?.[1]).find(Boolean) ??
    refuse("The PDBR line is missing.", pasteAll);
  const format = { indexBits: [5, 5], offsetBits: 5, entryBytes: 1, validBit: 7, frameShift: 0, frameBits: 7 };
  return { machine: { guest: { format } }, registers: { guestRoot: hex(Number(root) * pageBytes) }, memory };
}

/** The problem gives its table no address, so it goes just above the memory. */
function linear(lines: Line[]): JsonObject {
  const [space, physical, page] = ["address space size", "phys mem size", "page size"].map((name) =>
    sizeIn(lines, name),
  ) as [number, number, number];
  const entries = lines.flatMap((line) => {
    const entry = /^(?:\[ ?\d+\] )?(0x.*)/i.exec(line.text)?.[1];
    if (entry && !/^0x[\da-f]{8}$/i.test(entry))
      refuseLine(line, "is not an entry of eight hexadecimal digits", pasteAll);
    return entry ? [entry] : [];
  });
  if (entries.length !== space / page)
    refuse(`The table should have ${space / page} entries, and has ${entries.length}.`, pasteAll);
  const offsetBits = Math.log2(page);
  const format = {
    indexBits: [Math.log2(entries.length)],
    offsetBits,
    entryBytes: 4,
    validBit: 31,
    frameShift: 0,
    frameBits: Math.min(31, 48 - offsetBits),
  };
  const memory = Object.fromEntries(entries.map((entry, index) => [hex(physical + 4 * index), entry]));
  return { machine: { guest: { format } }, registers: { guestRoot: hex(physical) }, memory };
}

function sizeIn(lines: Line[], name: string): number {
  const line =
    lines.find(({ text }) => text.startsWith(`ARG ${name}`)) ?? refuse(`The line "ARG ${name}" is missing.`, pasteAll);
  const [, amount, unit = ""] =
    / (\d+)([kmg]?)$/i.exec(line.text) ?? refuseLine(line, "has no size", "Write it as 4k.");
  return Number(amount) * 1024 ** ["", "k", "m", "g"].indexOf(unit.toLowerCase());
}
