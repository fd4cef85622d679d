// Tables as gdb's x/gx and the monitor's xp print them. They name no format and no root, so both are told from the entries.

import { refuse } from "../../engine/errors.ts";
import { objectIn } from "../../engine/json.ts";
import { counted } from "../../engine/quantities.ts";
import { memoryOfLines } from "./hex-dump.ts";
import type { Corrections } from "./kinds.ts";
import type { Conversion, Line } from "./lines.ts";
import { addressIn, fromHex, hex } from "./lines.ts";
import { registersIn } from "./registers.ts";
import type { Shape } from "./tables.ts";
import { aarch64Shape, memoryOf, riscVShape, shiftAt, x86Shape } from "./tables.ts";

export const wordsMark =
  /^(0x)?[\da-f]{1,16}( <[^>]*>)?:( 0x[\da-f]{16}){1,2}$|^(0x)?[\da-f]{1,16}( <[^>]*>)?:( 0x[\da-f]{8}){4}$/i;

/** Where Linux on x86-64 maps all memory, without KASLR. */
const directMap = 0xffff_8880_0000_0000n;
const mostReads = 64;

function wordsIn(lines: Line[]): Map<bigint, bigint> {
  const rows = lines.filter(({ text }) => /^(0x)?[\da-f]+( <[^>]*>)?:/i.test(text));
  const words = new Map<bigint, bigint>();
  for (const [key, contents] of Object.entries(memoryOfLines(rows))) {
    const [printed, bytes] = [fromHex(key), String(objectIn(contents).bytes).split(" ")];
    const start = printed >> 40n === directMap >> 40n && printed >= directMap ? printed - directMap : printed;
    if (start >> 52n)
      refuse(
        `${hex(printed)} is a virtual address, and entries hold physical ones.`,
        "Dump physical memory, with `monitor xp`.",
      );
    for (const [offset, byte] of bytes.entries()) {
      const address = start + BigInt(offset);
      words.set(address & ~7n, (words.get(address & ~7n) ?? 0n) | (fromHex(byte) << (8n * (address & 7n))));
    }
  }
  return words;
}

/** Each architecture's OS marks a pointer in its own way. */
function likeliestShape(entries: bigint[]): Shape {
  if (entries.some((entry) => (entry & 0x3ffn) === 1n)) return riscVShape(3);
  const isArms = (entry: bigint): boolean => (entry & 0xfffn) === 3n || (entry & 0x701n) === 0x701n;
  return entries.every(isArms) && entries.some((entry) => entry & 0x700n || entry >> 59n)
    ? aarch64Shape()
    : x86Shape("x86-64");
}

export const dumpedFormats: Record<string, () => Shape> = {
  "x86-64": () => x86Shape("x86-64"),
  "x86-64-la57": () => x86Shape("x86-64-la57"),
  aarch64: aarch64Shape,
  sv39: () => riscVShape(3),
  sv48: () => riscVShape(4),
  sv57: () => riscVShape(5),
};

export function fromDumpedTables(lines: Line[], corrections: Corrections): Conversion {
  const [words, registers] = [wordsIn(lines), registersIn(lines)];
  const entries = new Map([...words].filter(([, entry]) => entry !== 0n));
  if (![...entries.values()].some((entry) => entry & 1n))
    refuse(
      "This is a hex dump with no present entry in it.",
      "Dump the root table, and those that its entries point to.",
    );
  const format = corrections.format ?? registers.guest?.format;
  const shape = format
    ? (dumpedFormats[String(format)]?.() ??
      refuse(`A hex dump cannot be read as ${format}.`, `Use one of: ${Object.keys(dumpedFormats).join(", ")}.`))
    : likeliestShape([...entries.values()]);

  const pageOf = (slot: bigint): bigint => slot & ~4095n;
  const pointedTo = new Set(
    [...entries].flatMap(([slot, entry]) =>
      shape.isPointer(entry) && shape.frameIn(entry) !== pageOf(slot) ? [shape.frameIn(entry)] : [],
    ),
  );
  const given = corrections.root === undefined ? registers.guestRoot : addressIn(corrections.root);
  const isSatp = given !== undefined && String(shape.guest.format).startsWith("sv") && given >> 60n > 0n;
  const pages = [...entries.keys()].map(pageOf);
  const root =
    given === undefined
      ? (pages.find((page) => !pointedTo.has(page)) ?? pages[0] ?? 0n)
      : isSatp
        ? BigInt.asUintN(44, given) << 12n
        : BigInt.asUintN(48, pageOf(given));

  const [mapped, unfinished] = [[] as bigint[], [] as bigint[]];
  const byTable = new Map(pages.map((page) => [page, [] as [bigint, bigint][]]));
  for (const [slot, entry] of entries) byTable.get(pageOf(slot))?.push([slot, entry]);
  const visited = new Set<bigint>();
  const visit = (table: bigint, depth: number, start: bigint): void => {
    visited.add(table);
    for (const [slot, entry] of (byTable.get(table) ?? []).filter(([, entry]) => entry & 1n)) {
      const [address, next] = [start | (((slot - table) / 8n) << shiftAt(shape, depth)), shape.frameIn(entry)];
      if (depth === shape.indexBits.length - 1 || !shape.isPointer(entry)) mapped.push(address);
      else if (!byTable.has(next)) unfinished.push(address);
      else if (!visited.has(next)) visit(next, depth + 1, address);
    }
  };
  visit(root, 0, 0n);
  if (mapped.length + unfinished.length === 0)
    refuse(`The dump has no present entry of the root table at ${hex(root)}.`, "Dump that table too.");

  const width = shape.guest.format === "aarch64" ? 64 : Number(shiftAt(shape, -1));
  const program = (mapped.length > 0 ? mapped : unfinished).slice(0, mostReads).map((address) => ({
    op: "read",
    mode: "supervisor",
    address: hex(BigInt.asUintN(64, BigInt.asIntN(width, address))),
  }));
  const assumed = [
    !format && `The entries look like ${shape.guest.format}’s.`,
    given === undefined && `The table at ${hex(root)} is taken for the root, since no entry points to it.`,
    unfinished.length > 0 &&
      `${counted(unfinished.length, "table")} that entries point to ${unfinished.length > 1 ? "are" : "is"} not in the dump. What is not dumped reads as zeros, and so as not present.`,
  ];
  return {
    scenario: {
      view: "tables",
      schemes: ["native"],
      machine: { guest: shape.guest },
      registers: { guestRoot: hex(root) },
      memory: memoryOf(entries),
      program,
    },
    found: `${counted(visited.size, "table")} and ${counted(mapped.length, "mapped page")}`,
    assumed: assumed.filter((sentence) => typeof sentence === "string"),
  };
}
