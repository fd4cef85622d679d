// The Sv39 table that xv6's vmprint lab prints, as a raw dump with an access to each page.
import type { JsonObject } from "../engine/json.ts";
import { refuse } from "../engine/problems.ts";
import { counted } from "../narration/notation.ts";
import { type Conversion, hex, linesOf, refuseLine } from "./lines.ts";

export const vmprintMark = /\.\.\s*\w{1,18}:\s+pte\s/;
/** The dots give the depth. Before the colon is the index or, in later years' labs, the virtual address. */
const entry = /^((?:\.\. ?){1,3})(0x[\da-f]{1,16}|\d{1,3}): pte (0x[\da-f]{1,16}) pa (0x[\da-f]{1,16})\b/i;

const [readable, rights, user] = [2n, 14n, 16n];
const mostAccesses = 64;

export function fromVmprint(text: string): Conversion {
  const [memory, program]: [JsonObject, JsonObject[]] = [{}, []];
  /** The tables that lead to the latest entry, each with the first address that it maps. */
  const path: { table: bigint; start: bigint }[] = [];
  for (const line of linesOf(text)) {
    const root = /page table (0x[\da-f]{1,16})$/i.exec(line.text)?.[1];
    if (root && path.length > 0) refuseLine(line, "starts a second table", "Give one table at a time.");
    if (root) path.push({ table: BigInt(root), start: 0n });
    if (!/^\.\..*\bpte\b/.test(line.text)) continue;

    const [, dots = "", place = "", word = "", frame = ""] =
      entry.exec(line.text) ??
      refuseLine(line, "is not a whole entry", 'It should read like ".. ..0: pte 0x21fda401 pa 0x87f69000".');
    const depth = dots.replaceAll(" ", "").length / 2;
    const { table, start } =
      path[depth - 1] ??
      refuseLine(line, "has no table above it", 'Give all that vmprint prints, from its "page table" line on.');
    const [shift, pte] = [BigInt(39 - 9 * depth), BigInt(word)];
    const index = /^0x/i.test(place) ? (BigInt(place) >> shift) & 511n : BigInt(place);
    if (index > 511n) refuseLine(line, "has an index above 511", "A table has 512 entries.");
    if (BigInt.asUintN(44, pte >> 10n) << 12n !== BigInt(frame))
      refuseLine(line, "has a pa that is not its pte's frame", "PTE2PA gives (pte >> 10) << 12.");

    memory[hex(table + 8n * index)] = hex(pte);
    const address = start | (index << shift);
    path.length = depth;
    if ((pte & rights) === 0n) path.push({ table: BigInt(frame), start: address });
    else
      program.push({
        op: pte & readable ? "read" : "execute",
        address: hex(BigInt.asUintN(64, BigInt.asIntN(39, address))),
        ...(!(pte & user) && { mode: "supervisor" }),
        expect: { physical: hex(BigInt(frame)) },
      });
  }
  const [root] = path;
  if (!root || program.length === 0) refuse("There is no mapped page in it.", "Give all that vmprint prints.");
  const scenario = {
    schemes: ["native"],
    machine: { guest: { format: "sv39" } },
    registers: { guestRoot: hex(root.table) },
    memory,
    program: program.slice(0, mostAccesses),
  };
  return { scenario, found: counted(program.length, "mapped page") };
}
