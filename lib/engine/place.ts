import type { Overview, Position } from "./generated.ts";

/** A step, by the number of its action. Numbers past the end mean the last. */
export interface Place {
  action: number;
  event: number;
}

/** As an action or an event, the last that there is. */
export const last = Number.MAX_SAFE_INTEGER;

export function positionOf({ action, event }: Place, { starts }: Overview): Position {
  const operation = Math.max(
    0,
    starts.findLastIndex((start) => start <= action),
  );
  return { operation, iteration: action - (starts[operation] ?? 0), event: event === last ? 0 : event };
}
