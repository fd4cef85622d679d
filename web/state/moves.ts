// Where each transport control leads from the current step.

import { stepsOf } from "../../lib/draw/attempt.ts";
import type { Overview, Snapshot } from "../../lib/engine/generated.ts";
import type { Place } from "../../lib/engine/place.ts";
import { last } from "../../lib/engine/place.ts";

export type Move = (snapshot: Snapshot, overview: Overview) => Place;

export function isFirst({ action, position }: Snapshot): boolean {
  return action === 0 && position.event === 0;
}

export function isLast({ action, position, eventCount }: Snapshot, { actions }: Overview): boolean {
  return action >= actions - 1 && position.event === eventCount - 1;
}

function startOf(action: number): Place {
  return { action, event: 0 };
}

/** The steps of this action at which a walk begins, and its first and last. */
function walkStops(snapshot: Snapshot): number[] {
  const lookups = stepsOf(snapshot).flatMap(({ event, number }) =>
    event.kind === "tlb-lookup" && event.retry ? [number] : [],
  );
  return [0, ...lookups, snapshot.eventCount - 1];
}

export const moves = {
  first: () => startOf(0),
  last: () => ({ action: last, event: last }),
  nextStep: ({ action, position, eventCount }) =>
    position.event + 1 < eventCount ? { action, event: position.event + 1 } : startOf(action + 1),
  previousStep: ({ action, position }) => {
    if (position.event > 0) return { action, event: position.event - 1 };
    return action > 0 ? { action: action - 1, event: last } : startOf(0);
  },
  nextWalk: (snapshot) => {
    const event = walkStops(snapshot).find((stop) => stop > snapshot.position.event);
    return event === undefined ? startOf(snapshot.action + 1) : { action: snapshot.action, event };
  },
  previousWalk: (snapshot) => {
    const event = walkStops(snapshot).findLast((stop) => stop < snapshot.position.event);
    return event === undefined ? startOf(Math.max(0, snapshot.action - 1)) : { action: snapshot.action, event };
  },
  nextOperation: ({ action }, { starts }) => startOf(starts.find((start) => start > action) ?? last),
  previousOperation: ({ action, position }, { starts }) =>
    startOf(starts.findLast((start) => start < action + Math.sign(position.event)) ?? 0),
} satisfies Record<string, Move>;

/** The scrubber's scale: by step if the program is short enough to count them all, else by action. */
export interface Scale {
  unit: "Step" | "Action";
  length: number;
  /** Where each top-level operation starts on it. */
  starts: number[];
  valueAt(snapshot: Snapshot): number;
  placeAt(value: number): Place;
}

export function scaleOf({ steps, starts, actions }: Overview): Scale {
  if (!steps) return { unit: "Action", length: actions, starts, valueAt: ({ action }) => action, placeAt: startOf };
  const before = [0];
  for (const count of steps) before.push((before.at(-1) ?? 0) + count);
  return {
    unit: "Step",
    length: before.at(-1) ?? 1,
    starts: starts.map((action) => before[action] ?? 0),
    valueAt: ({ action, position }) => (before[action] ?? 0) + position.event,
    placeAt: (value) => {
      const action = before.findLastIndex((start) => start <= value);
      return { action, event: value - (before[action] ?? 0) };
    },
  };
}
