// The page-table walk that Xen prints at a fault.

import { refuse } from "../../../engine/errors.ts";
import type { Conversion, Line } from "../lines.ts";
import { fromHex, hex, joined, numberAt } from "../lines.ts";
import { indexAt, x86Shape } from "../tables.ts";
import { x86Fault } from "./walk.ts";

export const xenMark = /Pagetable walk from|\bL[1-5]\[0x[\da-f]+\] = /;

export function fromXen(lines: Line[]): Conversion {
  const text = joined(lines);
  const address =
    numberAt(text, /Pagetable walk from ([\da-f]+)/) ??
    numberAt(text, /Faulting linear address: ([\da-f]+)/) ??
    refuse("The report does not give the address that faulted.", "Include its line “Pagetable walk from …”.");
  const rows = [...text.matchAll(/\bL([1-5])\[0x([\da-f]+)\] = ([\da-f]{16})\b/g)];
  const levels = Number(rows[0]?.[1] ?? refuse("The report has no entries.", "Include the lines from L4 down."));
  if (levels < 4 && address >> 32n)
    refuse(`The walk starts at L${levels}, and not at its root.`, "Include the lines from L4 down.");
  const shape = x86Shape(levels === 5 ? "x86-64-la57" : levels === 4 ? "x86-64" : "x86-pae");
  // A crash may print a second walk.
  const end = rows.findIndex(([, level], depth) => depth > 0 && Number(level) === levels);
  const entries = rows.slice(0, end < 0 ? undefined : end).map(([row, level, index = "", entry = ""], depth) => {
    if (Number(level) !== shape.indexBits.length - depth || fromHex(index) !== indexAt(shape, depth, address))
      refuse(`“${row}” is not the next entry on the path of ${hex(address)}.`, "Give one walk, with all its lines.");
    return fromHex(entry);
  });
  const cr3 = numberAt(text, /\bcr3: ([\da-f]+)/);
  const code = numberAt(text, /\b(?:error_code|ec)=([\da-f]{4})/);
  return x86Fault({ shape, entries, root: cr3 === undefined ? undefined : [cr3, shape.frameIn(cr3)] }, address, code);
}
