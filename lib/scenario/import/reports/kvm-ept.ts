// The EPT entries that KVM logs for one guest-physical address.

import { refuse } from "../../../engine/errors.ts";
import type { Conversion, Line } from "../lines.ts";
import { fromHex, hex, joined, numberAt } from "../lines.ts";
import { indexAt, memoryOf, TableBuilder, x86Shape } from "../tables.ts";
import { pathOf, unusedFrame } from "./walk.ts";

export const kvmEptMark = /\bEPT: (Misconfig|GPA)|\bspte (= )?0x[\da-f]+,? level/;

const gibibyte = 1n << 30n;
/** Every right, and for a leaf write-back and 1 GiB too. */
const [eptPointer, eptHugePage] = [7n, 0xb7n];
const guestHugePage = 0xe7n;

export function fromKvmEpt(lines: Line[]): Conversion {
  const text = joined(lines);
  const address =
    numberAt(text, /\b(?:GPA:?|gpa|addr) 0x([\da-f]+)/) ??
    refuse("The log does not give the guest-physical address.", "Include its line “EPT: GPA: …”.");
  const rows = [...text.matchAll(/\bspte (?:= )?0x([\da-f]+),? level (?:= )?(\d)/g)];
  const end = rows.findIndex(([, , level], depth) => depth > 0 && level === rows[0]?.[2]);
  const entries = rows.slice(0, end < 0 ? undefined : end).map(([row, entry = "", level], depth) => {
    if (Number(level) !== 4 - depth)
      refuse(`“${row}” is not the entry of level ${4 - depth}.`, "Give all the lines of one walk, from level 4 down.");
    return fromHex(entry);
  });
  const last = entries.at(-1) ?? refuse("The log has no entries.", "Include its lines with “spte”.");
  if (entries.length < 4 && (last & 0xffn) === eptPointer)
    refuse(
      `Its last entry, ${hex(last)}, points to a table whose entry is missing.`,
      "Give all the lines of the walk, uncut.",
    );
  if (address >> 47n) refuse(`${hex(address)} has more than 47 bits.`, "Check that it is the guest-physical address.");

  // The guest's tables lie under another of the root's entries, where nothing in the log can affect them.
  const shape = x86Shape("x86-64");
  const root = unusedFrame(shape, entries);
  const [upper, guestRoot] = [unusedFrame(shape, entries, root * 2n), (indexAt(shape, 0, address) ^ 1n) << 39n];
  const backing =
    [1n, 2n, 3n, 4n, 5n]
      .map((count) => count * gibibyte)
      .find((start) => entries.every((entry) => shape.frameIn(entry) / gibibyte !== start / gibibyte)) ?? 0n;
  const guest = new TableBuilder(shape, guestRoot);
  guest.map(address, 2, ((address / gibibyte) * gibibyte) | guestHugePage);
  const memory = new Map([
    ...pathOf(shape, root, address, entries),
    ...pathOf(shape, root, guestRoot, [upper | eptPointer, backing | eptHugePage]),
    ...[...guest.entries].map(([slot, entry]): [bigint, bigint] => [slot - guestRoot + backing, entry]),
  ]);
  return {
    scenario: {
      schemes: ["nested"],
      machine: { physicalBits: 52 },
      registers: { guestRoot: hex(guestRoot), hostRoot: hex(root) },
      memory: memoryOf(memory),
      program: [{ op: "read", mode: "supervisor", address: hex(address) }],
    },
    found: `the host’s entries for gPA ${hex(address)}`,
    assumed: [
      "The log has no guest table, so one is added that maps this address to itself, and the access is taken for a read.",
      `The host’s root is put at ${hex(root)}, and physical addresses are taken to have 52 bits.`,
    ],
    report: /Misconfig|reserved bits/.test(text) ? { claim: "ept-misconfiguration" } : {},
  };
}
