// The Sv39 table that xv6's vmprint lab prints, as a raw dump with an access to each page.

import { refuse } from "../../engine/errors.ts";
import type { JsonObject } from "../../engine/json.ts";
import { counted } from "../../engine/quantities.ts";
import type { Line } from "./lines.ts";
import { type Conversion, hex, refuseLine } from "./lines.ts";

export const vmprintMark = /(\.\.|\|\|) ?\w{1,18} ?:? pte\b/i;
/** The dots give the depth. Before the colon is the index or, in later years' labs, the virtual address. */
const entry =
  /(?<![.|] ?)((?:(?:\.\.|\|\|) ?){1,3})(0x[\da-f]{1,16}|[\da-f]{16}|\d{1,3}) ?:? pte[ :=]+(?:0x)?([\da-f]{1,16})\b.*?\bpa[ :=]+(?:0x)?([\da-f]{1,16})\b/i;
/** What is meant as an entry, even if it was cut or changed. */
const entryLike = /^(\.\. ?)+(\d|$)|\bpte[ :=]+(0x|\d{8})|\bpa[ :=]+0x/i;

/**
 * The lab's own solution shifts a root index in an `int`, which keeps two bits of it and extends their sign. xv6 maps
 * nothing from 2^38 up, and of the indexes that could be meant it uses one each: the trampoline's and the kernel's.
 */
const overflowedRoots = new Map([
  [0xffffffffc0000000n, 255n],
  [0xffffffff80000000n, 2n],
]);

const [valid, readable, rights, user] = [1n, 2n, 14n, 16n];
const mostAccesses = 64;

export function fromVmprint(lines: Line[]): Conversion {
  const [memory, program]: [JsonObject, JsonObject[]] = [{}, []];
  /** The tables that lead to the latest entry, each with the first address that it maps. */
  const path: { table: bigint; start: bigint }[] = [];
  for (const line of lines) {
    const root = /page ?table[ :=]+(?:at )?(0x[\da-f]{1,16})\b/i.exec(line.text)?.[1];
    if (root && path.length > 0) refuseLine(line, "starts a second table", "Give one table at a time.");
    if (root) path.push({ table: BigInt(root), start: 0n });
    if (root || !entryLike.test(line.text)) continue;

    const [, dots = "", place = "", word = "", pa = ""] =
      entry.exec(line.text) ??
      refuseLine(line, "is not a whole entry", 'It should read like ".. ..0: pte 0x21fda401 pa 0x87f69000".');
    const depth = dots.replaceAll(" ", "").length / 2;
    const { table, start } =
      path[depth - 1] ??
      refuseLine(line, "has no table above it", 'Give all that vmprint prints, from its "page table" line on.');
    const [shift, pte, frame] = [BigInt(39 - 9 * depth), BigInt(`0x${word}`), BigInt(`0x${pa}`)];
    const printed = /^\d{1,3}$/.test(place) ? undefined : BigInt(`0x${place.replace(/^0x/i, "")}`);
    const index =
      printed === undefined
        ? BigInt(place)
        : (depth === 1 && overflowedRoots.get(printed)) || (printed >> shift) & 511n;
    const above = BigInt.asUintN(32, ((printed ?? 0n) >> (shift + 9n)) << (shift + 9n));
    if (above !== 0n && above !== BigInt.asUintN(32, start))
      refuseLine(line, "lies outside the table above it", "Check that no line is missing.");
    if (index > 511n) refuseLine(line, "has an index above 511", "A table has 512 entries.");
    if (BigInt.asUintN(44, pte >> 10n) << 12n !== frame)
      refuseLine(line, "has a pa that is not its pte's frame", "PTE2PA gives (pte >> 10) << 12.");

    const slot = hex(table + 8n * index);
    if (slot in memory) refuseLine(line, "gives an entry for the second time", "Give one table, with all its lines.");
    memory[slot] = hex(pte);
    const address = start | (index << shift);
    path.length = depth;
    if (!(pte & valid)) continue;
    if ((pte & rights) === 0n) path.push({ table: frame, start: address });
    else
      program.push({
        op: pte & readable ? "read" : "execute",
        address: hex(BigInt.asUintN(64, BigInt.asIntN(39, address))),
        ...(!(pte & user) && { mode: "supervisor" }),
        expect: { physical: hex(frame) },
      });
  }
  const [root] = path;
  if (!root || program.length === 0) refuse("There is no mapped page in it.", "Give all that vmprint prints.");
  const scenario = {
    view: "tables",
    schemes: ["native"],
    machine: { guest: { format: "sv39" } },
    registers: { guestRoot: hex(root.table) },
    memory,
    program: program.slice(0, mostAccesses),
  };
  const visited = program.length > mostAccesses ? `, with an access to the first ${mostAccesses}` : "";
  return { scenario, found: counted(program.length, "mapped page") + visited };
}
