// A walk as a student does it on paper, with a slip or from their own earlier answers. Right answers never come from here.
import type { Mistake } from "../mistakes.ts";

export interface Layout {
  /** Of the levels that the walk uses. */
  indexBits: number[];
  offsetBits: number;
  pageBits: number;
  entryBytes: number;
  frameShift: number;
  frameBits: number;
}

export interface Dump {
  layout: Layout;
  memory: Map<number, number>;
  guestRoot: number;
  hostRoot?: number;
}

const bits = (value: number, low: number, count: number): number => Math.floor(value / 2 ** low) % 2 ** count;

export function indicesOf(address: number, { indexBits, offsetBits }: Layout): number[] {
  return indexBits.map((count, level) =>
    bits(
      address,
      indexBits.slice(level + 1).reduce((sum, more) => sum + more, offsetBits),
      count,
    ),
  );
}

/**
 * The address that comes after those `taken`: of the next entry or, at the end, of the data. A `slip` touches only that one.
 * It is NaN if it depends on an entry that the dump does not show, or on a gPA too wide to be one: no method leads on from there.
 */
export function nextAddress(
  { layout, memory, guestRoot, hostRoot }: Dump,
  address: number,
  taken: number[],
  mistake?: Mistake,
): number {
  const { offsetBits, pageBits, entryBytes, frameShift, frameBits } = layout;
  const addressLimit = mistake ? Infinity : 2 ** layout.indexBits.reduce((sum, more) => sum + more, offsetBits);
  const proposed: number[] = [];
  const slipsHere = (which: Mistake): boolean => mistake === which && proposed.length === taken.length;
  const slideDataOf = (entry: number): number => {
    if (slipsHere("flags-left-in-frame")) return entry * 2 ** (pageBits - frameShift);
    return bits(entry, frameShift, frameBits) * (slipsHere("frame-not-shifted") ? 1 : 2 ** pageBits);
  };
  const load = (at: number): number => memory.get(taken[proposed.push(at) - 1] ?? at) ?? Number.NaN;
  const walk = (root: number, input: number, locate: (at: number) => number): number => {
    const page = indicesOf(input, layout).reduce(
      (table, index) => slideDataOf(load(locate(table + index * (slipsHere("index-not-scaled") ? 1 : entryBytes)))),
      root,
    );
    return page + (slipsHere("offset-dropped") ? 0 : bits(input, 0, offsetBits));
  };
  const inMemory = (at: number): number => {
    const isSkipped = slipsHere("gpa-used-as-hpa");
    const real =
      hostRoot === undefined || isSkipped ? at : walk(hostRoot, at < addressLimit ? at : Number.NaN, (entry) => entry);
    return slipsHere("gpa-used-as-hpa") ? at : real;
  };
  proposed.push(inMemory(walk(guestRoot, address, inMemory)));
  return proposed[taken.length] ?? Number.NaN;
}
