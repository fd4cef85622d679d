// Writing a dump's entries from what a listing or a report says of them.

import type { JsonObject } from "../../engine/json.ts";
import { hex } from "./lines.ts";

/** As much of a format as it takes to place entries. */
export interface Shape {
  /** What `machine.guest` must be. */
  guest: JsonObject;
  /** Root first. */
  indexBits: number[];
  offsetBits: number;
  entryBytes: number;
  /** The address that an entry holds. */
  frameIn(entry: bigint): bigint;
  isPointer(entry: bigint): boolean;
  /** An entry that leads to a table, and allows everything. */
  pointerTo(table: bigint): bigint;
}

export function x86Shape(format: "x86-32" | "x86-pae" | "x86-64" | "x86-64-la57"): Shape {
  const indexBits = {
    "x86-32": [10, 10],
    "x86-pae": [2, 9, 9],
    "x86-64": [9, 9, 9, 9],
    "x86-64-la57": [9, 9, 9, 9, 9],
  };
  return {
    guest: { format },
    indexBits: indexBits[format],
    offsetBits: 12,
    entryBytes: format === "x86-32" ? 4 : 8,
    frameIn: (entry) => entry & 0xf_ffff_ffff_f000n,
    isPointer: (entry) => (entry & 0x81n) === 1n,
    pointerTo: (table) => table | 7n,
  };
}

export function aarch64Shape(offsetBits = 12, addressBits = 48): Shape {
  const perLevel = offsetBits - 3;
  const levels = Math.ceil((addressBits - offsetBits) / perLevel);
  return {
    guest: {
      format: "aarch64",
      ...(offsetBits !== 12 && { granule: `${2 ** (offsetBits - 10)}KiB` }),
      ...(addressBits !== 48 && { addressBits }),
    },
    indexBits: [addressBits - offsetBits - perLevel * (levels - 1), ...Array(levels - 1).fill(perLevel)],
    offsetBits,
    entryBytes: 8,
    frameIn: (entry) => (BigInt.asUintN(48, entry) >> BigInt(offsetBits)) << BigInt(offsetBits),
    isPointer: (entry) => (entry & 3n) === 3n,
    pointerTo: (table) => table | 3n,
  };
}

export function riscVShape(levels: number): Shape {
  return {
    guest: { format: `sv${12 + 9 * levels}` },
    indexBits: Array(levels).fill(9),
    offsetBits: 12,
    entryBytes: 8,
    frameIn: (entry) => BigInt.asUintN(44, entry >> 10n) << 12n,
    isPointer: (entry) => (entry & 15n) === 1n,
    pointerTo: (table) => (table >> 2n) | 1n,
  };
}

/** The address bits below the index at `depth`. The root is at depth 0. */
export function shiftAt({ indexBits, offsetBits }: Shape, depth: number): bigint {
  return BigInt(indexBits.slice(depth + 1).reduce((sum, bits) => sum + bits, offsetBits));
}

export function indexAt(shape: Shape, depth: number, address: bigint): bigint {
  return BigInt.asUintN(shape.indexBits[depth] ?? 0, address >> shiftAt(shape, depth));
}

export function slotOf(shape: Shape, table: bigint, depth: number, address: bigint): bigint {
  return table + indexAt(shape, depth, address) * BigInt(shape.entryBytes);
}

export function memoryOf(entries: Map<bigint, bigint>): JsonObject {
  return Object.fromEntries([...entries].map(([slot, entry]) => [hex(slot), hex(entry)]));
}

/** Tables for pages whose leaves alone are known. They lie one after another, from the root on. */
export class TableBuilder {
  readonly entries = new Map<bigint, bigint>();
  readonly root: bigint;
  readonly #shape: Shape;
  #latest: bigint;

  constructor(shape: Shape, root: bigint) {
    [this.#shape, this.root, this.#latest] = [shape, root, root];
  }

  /** The leaf goes `height` levels above the last. It returns false if something is mapped there already. */
  map(address: bigint, height: number, leaf: bigint): boolean {
    const [shape, last] = [this.#shape, this.#shape.indexBits.length - 1 - height];
    let table = this.root;
    for (let depth = 0; depth < last; depth++) {
      const slot = slotOf(shape, table, depth, address);
      if (!this.entries.has(slot)) this.#latest += 4096n;
      const pointer = this.entries.get(slot) ?? shape.pointerTo(this.#latest);
      if (!shape.isPointer(pointer)) return false;
      this.entries.set(slot, pointer);
      table = shape.frameIn(pointer);
    }
    const slot = slotOf(shape, table, last, address);
    return !this.entries.has(slot) && Boolean(this.entries.set(slot, leaf));
  }
}
