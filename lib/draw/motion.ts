// A picture between two steps, as a function of both and of time.

import { easeCubicInOut } from "d3-ease";
import type { Point } from "./geometry.ts";

/** Something that keeps its identity from step to step. */
export interface Placed<Place extends number[] = number[]> {
  key: string;
  at: Place;
  /** The key of what it comes out of when it appears or, failing that, the place that it grows from. */
  origin?: string | null;
  seed?: Place;
  opacity?: number;
}

export type Rectangle = [x: number, y: number, width: number, height: number];

/** What stays moves to its new place, what is new comes out of its origin, and what has gone fades. */
export function between<Item extends Placed>(before: Item[] | undefined, after: Item[], time: number): Item[] {
  if (!before || time >= 1) return after;
  const [share, earlier] = [easeCubicInOut(time), new Map(before.map((item) => [item.key, item]))];
  const kept = new Set(after.map(({ key }) => key));
  const gone = before
    .filter(({ key }) => !kept.has(key) && share < 0.5)
    .map((item) => ({ ...item, opacity: 1 - 2 * share }));
  const moved = after.map((item) => {
    const start = earlier.get(item.key)?.at ?? earlier.get(item.origin ?? "")?.at ?? item.seed;
    const at = item.at.map((end, index) => (start?.[index] ?? end) * (1 - share) + end * share);
    return { ...item, at, opacity: earlier.has(item.key) ? 1 : start ? Math.min(1, 4 * share) : share };
  });
  return [...gone, ...moved];
}

/** The point that is `share` of the way along a line through `points`. */
export function along(points: Point[], share: number): Point {
  const legs = points.slice(1).map((to, index) => [points[index] as Point, to] as const);
  const lengthOf = ([[x, y], [toX, toY]]: (typeof legs)[number]): number => Math.hypot(toX - x, toY - y);
  let left = easeCubicInOut(share) * legs.reduce((sum, leg) => sum + lengthOf(leg), 0);
  for (const leg of legs) {
    const [[[x, y], [toX, toY]], part] = [leg, left / (lengthOf(leg) || 1)];
    if (part <= 1) return [x + (toX - x) * part, y + (toY - y) * part];
    left -= lengthOf(leg);
  }
  return points.at(-1) ?? [0, 0];
}
