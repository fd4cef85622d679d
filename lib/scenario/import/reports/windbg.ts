// WinDbg's !pte, which prints entries, and !vtop, which prints where they are.

import { refuse } from "../../../engine/errors.ts";
import type { Conversion, Line } from "../lines.ts";
import { fromHex, hex, joined, numberAt } from "../lines.ts";
import type { Shape } from "../tables.ts";
import { shiftAt, slotOf, x86Shape } from "../tables.ts";
import type { ReportedAccess } from "./walk.ts";
import { unusedFrame, walkScenario } from "./walk.ts";

export const pteMark = /\bP[DX]E at [\da-f`]{8}/i;
export const vtopMark = /VtoP: /;

const [present, writable, user, huge] = [1n, 2n, 4n, 0x80n];

function readOf(address: bigint, shape: Shape): ReportedAccess {
  const isUpper = address >> (shape.indexBits.length < 4 ? 31n : 63n);
  return { op: "read", mode: isUpper ? "supervisor" : "user", address };
}

function asRead({ assumed = [], ...conversion }: Conversion, ...more: string[]): Conversion {
  return { ...conversion, assumed: [...more, ...assumed, "WinDbg names no access, so it is taken for a read."] };
}

export function fromPte(lines: Line[]): Conversion {
  const text =
    joined(lines)
      .split(/kd> /)
      .find((part) => pteMark.test(part)) ?? "";
  const address =
    numberAt(text, /\bVA ([\da-f`]{8,17})/i) ??
    numberAt(text, /([\da-f`]{8,17}) - PDE at/i) ??
    numberAt(text, /!pte ((?:0x)?[\da-f`]+)\b/i) ??
    refuse("The address is missing.", "Include the line with “VA”.");
  const words = [...text.matchAll(/contains ([\da-f`]{8,17})/gi)].map(([, digits = ""]) => digits);
  if (words.length === 0) refuse("It has no entries.", "Include the line with “contains”.");
  const format = /PXE at/.test(text) ? "x86-64" : words[0]?.length === 8 ? "x86-32" : "x86-pae";
  const [shape, entries] = [x86Shape(format), words.map(fromHex)];
  if (format === "x86-pae") entries.unshift(unusedFrame(shape, entries) | present);
  const walk = walkScenario({ shape, access: readOf(address, shape), entries });
  return format === "x86-pae" ? asRead(walk, "PAE’s root entry is not printed, so one is added.") : asRead(walk);
}

export function fromVtop(lines: Line[]): Conversion {
  const [, text = ""] = joined(lines).split(/VtoP: Virt /);
  const [, virtual = "", directory = ""] =
    /^([\da-f`]+), pagedir ([\da-f`]+)/i.exec(text) ??
    refuse("The address and the root are missing.", "Include the line with “Virt” and “pagedir”.");
  const rows = [...text.matchAll(/VtoP: (?:PAE )?(PML5E|PML4E|PDPE|PDE|PTE) ([\da-f`]+)\b(?: - ([\da-f`]+))?/gi)];
  const formats = { PML5E: "x86-64-la57", PML4E: "x86-64", PDPE: "x86-pae", PDE: "x86-32" } as const;
  const shape = x86Shape(
    formats[rows[0]?.[1] as keyof typeof formats] ??
      refuse("The root’s entry is missing.", "Give all that !vtop prints."),
  );
  const [address, root, physical] = [fromHex(virtual), fromHex(directory), numberAt(text, /mapped phys ([\da-f`]+)/i)];
  if (physical === undefined && !/zero P|not present|not valid|fails/i.test(text))
    refuse("The walk has no end.", "Give all that !vtop prints.");

  const access = readOf(address, shape);
  const flags = present | writable | (access.mode === "user" ? user : 0n);
  const tables = rows.map(([row, , slot = ""], depth) => {
    const table = fromHex(slot) - slotOf(shape, 0n, depth, address);
    if (table % 32n !== 0n || (depth > 0 && table % 4096n !== 0n))
      refuse(`“${row}” is not the next entry on the path of ${hex(address)}.`, "Give all that !vtop prints.");
    return table;
  });
  const entries = rows.map(([, , , value], depth) => {
    const [next, shift] = [tables[depth + 1], shiftAt(shape, depth)];
    if (value) return fromHex(value);
    if (next !== undefined) return next | flags;
    return physical === undefined ? 0n : ((physical >> shift) << shift) | flags | (shift > 12n ? huge : 0n);
  });
  const walk = walkScenario({ shape, access, entries, root: [root, tables[0] ?? root] });
  return rows[0]?.[3]
    ? asRead(walk)
    : asRead(walk, "No flags are printed, so each entry is taken to be present and writable.");
}
