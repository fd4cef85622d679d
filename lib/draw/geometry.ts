import type { FormatInfo } from "../engine/generated.ts";
import { bitsOf } from "../text/notation.ts";
import { indexBits } from "./layers.ts";

export type Point = [x: number, y: number];

export interface Column {
  left: number;
  middle: number;
  width: number;
}

/** `count` equal columns between two edges. */
export function columnsBetween(left: number, right: number, count: number): Column[] {
  const width = (right - left) / count;
  return Array.from({ length: count }, (_, before) => ({
    left: left + before * width,
    middle: left + (before + 0.5) * width,
    width,
  }));
}

/** A line through `points` with its corners rounded. */
export function roundedPath(points: Point[], radius = 9): string {
  const towards = ([x, y]: Point, [toX, toY]: Point): string => {
    const share = Math.min(0.5, radius / (Math.hypot(toX - x, toY - y) || 1));
    return `${x + (toX - x) * share},${y + (toY - y) * share}`;
  };
  const segment = (point: Point, index: number): string => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before) return `M${point}`;
    return after ? `L${towards(point, before)}Q${point} ${towards(point, after)}` : `L${point}`;
  };
  return points.map(segment).join("");
}

export interface AddressPart {
  /** Null for the offset. */
  level: number | null;
  bits: number;
  value: bigint;
  /** For a part that is no index into a level. */
  name?: string;
}

/** The indices for `levels`, and the rest of the address as the offset. */
export function splitAddress(address: string, format: FormatInfo, levels: number[]): AddressPart[] {
  let low = format.indexBits.reduce((sum, bits) => sum + bits, format.offsetBits);
  const indices = levels.map((level): AddressPart => {
    const bits = indexBits(format, level);
    low -= bits;
    return { level, bits, value: bitsOf(address, low, bits) };
  });
  return [...indices, { level: null, bits: low, value: bitsOf(address, 0, low) }];
}
