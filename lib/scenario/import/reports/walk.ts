// What all reports share: one access, and the entries on its path.

import { refuse } from "../../../engine/errors.ts";
import { objectIn } from "../../../engine/json.ts";
import type { Conversion } from "../lines.ts";
import { hex } from "../lines.ts";
import type { Shape } from "../tables.ts";
import { memoryOf, slotOf } from "../tables.ts";

export interface ReportedAccess {
  op: "read" | "write" | "execute";
  mode: "user" | "supervisor";
  address: bigint;
}

interface ReportedWalk {
  shape: Shape;
  access: ReportedAccess;
  /** Root first. */
  entries: bigint[];
  /** The root register, and the address of its table. */
  root?: [register: bigint, table: bigint];
  /** The report may stop at an entry that points to a table, because that entry is at fault. */
  mayEndEarly?: boolean;
}

/** A frame that none of `entries` names. */
export function unusedFrame(shape: Shape, entries: bigint[], first = 0x1_0000n): bigint {
  return entries.some((entry) => shape.frameIn(entry) === first)
    ? unusedFrame(shape, entries, first + 0x1_0000n)
    : first;
}

/** The slots of the entries that translate `address`. */
export function pathOf(shape: Shape, root: bigint, address: bigint, entries: bigint[]): Map<bigint, bigint> {
  const tables = [root, ...entries.map(shape.frameIn)];
  return new Map(entries.map((entry, depth) => [slotOf(shape, tables[depth] ?? 0n, depth, address), entry]));
}

export function walkScenario({ shape, access, entries, root, mayEndEarly }: ReportedWalk): Conversion {
  const last = entries.at(-1);
  if (last !== undefined && entries.length < shape.indexBits.length && shape.isPointer(last) && !mayEndEarly)
    refuse(
      `Its last entry, ${hex(last)}, points to a table whose entry is missing.`,
      "Give all the lines of the walk, uncut.",
    );
  const [register, table] = root ?? [unusedFrame(shape, entries), unusedFrame(shape, entries)];
  const isUpper = shape.guest.format === "aarch64" && access.address >> 63n === 1n;
  const idle = hex(unusedFrame(shape, [...entries, table]));
  return {
    scenario: {
      schemes: ["native"],
      machine: {
        guest: shape.guest,
        ...(entries.some((entry) => shape.frameIn(entry) >> 48n) && { physicalBits: 52 }),
      },
      registers: isUpper ? { guestRoot: idle, kernelRoot: hex(register) } : { guestRoot: hex(register) },
      memory: memoryOf(pathOf(shape, table, access.address, entries)),
      program: [{ ...access, address: hex(access.address) }],
    },
    found: `a ${access.mode === "user" ? "user’s" : "kernel"} ${access.op === "execute" ? "fetch" : access.op} at ${hex(access.address)}`,
    assumed: root || entries.length === 0 ? [] : [`The root’s address is not printed, so it is put at ${hex(table)}.`],
    report: {},
  };
}

/** The access that an x86 error code describes. */
export function x86Access(address: bigint, code = 0n): ReportedAccess {
  return {
    op: code & 16n ? "execute" : code & 2n ? "write" : "read",
    mode: code & 4n ? "user" : "supervisor",
    address,
  };
}

/** As `walkScenario`, for an x86 fault with this error code. */
export function x86Fault(walk: Omit<ReportedWalk, "access">, address: bigint, code: bigint | undefined): Conversion {
  const isReserved = Boolean((code ?? 0n) & 8n);
  const {
    scenario,
    found,
    assumed = [],
  } = walkScenario({ ...walk, access: x86Access(address, code), mayEndEarly: isReserved });
  if (code === undefined) assumed.push("No error code is printed, so the access is taken for the kernel’s read.");
  // Which bits of a frame number are reserved depends on the processor.
  const widths = walk.entries.map((entry) => walk.shape.frameIn(entry).toString(2).length);
  const physicalBits = (widths.at(-1) ?? 0) - 1;
  if (isReserved && physicalBits >= Math.max(36, ...widths.slice(0, -1))) {
    scenario.machine = { ...objectIn(scenario.machine), physicalBits };
    assumed.push(
      `The code names a reserved bit, so physical addresses are taken to have ${physicalBits} bits, the most at which the last entry has one.`,
    );
  }
  return { scenario, found, assumed, report: { code } };
}
