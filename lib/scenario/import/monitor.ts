// What QEMU's monitor lists of an address space: `info tlb` on x86, and `info mem` on x86 and RISC-V.

import { greatest } from "d3-array";
import { refuse } from "../../engine/errors.ts";
import { counted, countText } from "../../engine/quantities.ts";
import type { Conversion, Line } from "./lines.ts";
import { fromHex, hex, refuseLine } from "./lines.ts";
import { processOf, rowsOf } from "./regions.ts";
import type { Shape } from "./tables.ts";
import { memoryOf, riscVShape, TableBuilder, x86Shape } from "./tables.ts";

const tlbRow = /^([\da-f]{8,16}): ([\da-f]{8,16}) ([X-]?[G-][P-][D-][A-][C-][T-][U-][W-])$/;
const x86Row = /^([\da-f]{8,16})-([\da-f]{8,16}) [\da-f]{8,16} ([u-])r([w-])$/;
const riscVRow = /^([\da-f]{16}) ([\da-f]{16}) ([\da-f]{16}) ([r-][w-][x-][u-][g-][a-][d-])$/;

export const infoTlbMark = tlbRow;
export const infoMemMark = new RegExp(`${x86Row.source}|${riscVRow.source}`);

const mostLeaves = 200_000;
const mostReads = 64;
const x86Bits: Record<string, bigint> = { X: 63n, G: 8n, P: 7n, D: 6n, A: 5n, C: 4n, T: 3n, U: 2n, W: 1n };

interface Leaf {
  line: Line;
  address: bigint;
  /** In levels above the last. */
  height: number;
  entry: bigint;
  isUsers: boolean;
  isReadable: boolean;
}

function dumpOf(shape: Shape, leaves: Leaf[], assumed: string[]): Conversion {
  const highest =
    greatest(
      leaves.map(({ entry }) => shape.frameIn(entry)),
      (a, b) => Number(a - b),
    ) ?? 0n;
  const tables = new TableBuilder(shape, shape.entryBytes === 4 ? 0xfe80_0000n : ((highest >> 30n) + 1n) << 30n);
  for (const { line, address, height, entry } of leaves)
    if (!tables.map(address, height, entry)) refuseLine(line, "overlaps an earlier page", "Give one listing.");
  const program = leaves
    .filter((_, index) => index % Math.ceil(leaves.length / mostReads) === 0)
    .map(({ address, isUsers, isReadable }) => ({
      op: isReadable ? "read" : "execute",
      address: hex(address),
      ...(!isUsers && { mode: "supervisor" }),
    }));
  return {
    scenario: {
      view: "tables",
      schemes: ["native"],
      machine: { guest: shape.guest, ...(highest >> 47n && { physicalBits: 52 }) },
      registers: { guestRoot: hex(tables.root) },
      memory: memoryOf(tables.entries),
      program,
    },
    found: counted(leaves.length, "mapped page"),
    assumed: [`The tables themselves are not listed, so they are built anew from ${hex(tables.root)} on.`, ...assumed],
  };
}

function checkCount(count: number): void {
  if (count === 0) refuse("There is no mapping in it.", "Give all that the monitor prints.");
  if (count > mostLeaves)
    refuse(
      `It lists more than ${countText(mostLeaves)} pages, which is the limit.`,
      "Give a part of it, or a memory image.",
    );
}

/** The bits of an address, less those that only repeat its sign. */
function widthOf(addresses: bigint[]): number {
  const widest = addresses.reduce(
    (most, address) => most | (address >> 63n ? BigInt.asUintN(64, ~address) : address),
    0n,
  );
  return widest.toString(2).length + 1;
}

export function fromInfoTlb(lines: Line[]): Conversion {
  const rows = rowsOf(lines, tlbRow, /^[\da-f]{8,16}(:|$)/, "address: frame flags");
  checkCount(rows.length);
  const leaves = rows.map(([line, [address = "", frame = "", flags = ""]], index): Leaf => {
    // QEMU leaves the XD bit in the frame's address.
    const [start, physical, next] = [fromHex(address), BigInt.asUintN(52, fromHex(frame)), rows[index + 1]?.[1][0]];
    const isGigantic =
      (start | physical) % 2n ** 30n === 0n && next !== undefined && fromHex(next) - start === 2n ** 30n;
    const entry = [...flags].reduce(
      (bits, flag) => (flag === "-" ? bits : bits | (1n << (x86Bits[flag] ?? 0n))),
      physical | 1n,
    );
    return {
      line,
      address: start,
      height: flags.includes("P") ? 1 + Number(isGigantic) : 0,
      entry,
      isUsers: flags.includes("U"),
      isReadable: true,
    };
  });
  const shape = x86Shape(widthOf(leaves.map(({ address }) => address)) > 48 ? "x86-64-la57" : "x86-64");
  return dumpOf(shape, leaves, [
    `The format is taken to be ${shape.guest.format}, and the entries above the leaves to allow everything.`,
    ...(leaves.some(({ height }) => height > 0)
      ? ["A huge page is taken to have 2 MiB, unless the next page starts 1 GiB after it."]
      : []),
  ]);
}

export function fromInfoMem(lines: Line[]): Conversion {
  return lines.some(({ text }) => riscVRow.test(text)) ? fromRiscV(lines) : fromX86(lines);
}

function fromX86(lines: Line[]): Conversion {
  const rows = rowsOf(lines, x86Row, /^[\da-f]{8,16}(-|$)/, "start-end size urw");
  checkCount(rows.length);
  // An end is printed without its sign, or as 0 at the very top, so the size is what counts.
  const mappings = rows.map(([line, [from = "", , user, writable]]) => ({
    line,
    start: fromHex(from),
    end: fromHex(from) + fromHex(line.text.split(" ")[1] ?? ""),
    permissions: `r${writable}x`,
    path: user === "u" ? "user" : "kernel",
    isKernels: user !== "u",
  }));
  const { scenario, found } = processOf(mappings, "Give all that the monitor prints.");
  return {
    scenario: { ...scenario, schemes: ["native", "nested", "shadow"] },
    found,
    assumed: ["No frames and no XD bits are listed, so the frames are Pagewalk’s own, and every page can be executed."],
  };
}

function fromRiscV(lines: Line[]): Conversion {
  const leaves: Leaf[] = [];
  for (const [line, [address = "", frame = "", size = "", flags = ""]] of rowsOf(
    lines,
    riscVRow,
    /^[\da-f]{16}( |$)/,
    "vaddr paddr size attr",
  )) {
    const bits = [...flags].reduce((bits, flag, place) => (flag === "-" ? bits : bits | (2n << BigInt(place))), 1n);
    const [start, physical, bytes] = [address, frame, size].map(fromHex) as [bigint, bigint, bigint];
    // Small pages, as xv6 has, unless a run is so long that it must have larger ones.
    const isLong = bytes > 2n ** 28n;
    for (let offset = 0n; offset < bytes; ) {
      const fits = (span: bigint): boolean =>
        isLong && ((start + offset) | (physical + offset)) % span === 0n && offset + span <= bytes;
      const height = fits(2n ** 30n) ? 2 : Number(fits(2n ** 21n));
      checkCount(
        leaves.push({
          line,
          address: start + offset,
          height,
          entry: ((physical + offset) >> 2n) | bits,
          isUsers: flags.includes("u"),
          isReadable: flags.includes("r"),
        }),
      );
      offset += 1n << BigInt(12 + 9 * height);
    }
  }
  checkCount(leaves.length);
  const shape = riscVShape(
    Math.max(3, Math.min(5, Math.ceil((widthOf(leaves.map(({ address }) => address)) - 12) / 9))),
  );
  return dumpOf(shape, leaves, [
    `The format is taken to be ${shape.guest.format}, with pages of 4 KiB in runs of up to 256 MiB.`,
  ]);
}
