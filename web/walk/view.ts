// Where in a scenario the page stands: what a link, Back and a reload return to.
import type { Overview, Position } from "../engine/generated.ts";
import type { Place } from "../engine/session.ts";
import { last } from "./moves.ts";
import type { WalkState } from "./store.ts";

export const screens = ["Walk", "Compare", "Lab", "Learn", "Practice"] as const;
export type Screen = (typeof screens)[number];

export interface Comparison {
  place: Place;
  /** The labels of the two lanes that stand as full stages. */
  staged?: string[];
}

export interface View {
  screen: Screen;
  lane?: string;
  at?: Position;
  staged?: string[];
}

export function positionOf({ action, event }: Place, { starts }: Overview): Position {
  const operation = Math.max(
    0,
    starts.findLastIndex((start) => start <= action),
  );
  return { operation, iteration: action - (starts[operation] ?? 0), event: event === last ? 0 : event };
}

export function viewOf({ screen, source, overview, snapshot, comparison }: WalkState): View {
  if (screen !== "Compare") return { screen, lane: source.lane, at: snapshot.position };
  return { screen, lane: source.lane, at: positionOf(comparison.place, overview), staged: comparison.staged };
}

/** Without stages, Compare shows whole operations. */
export function comparisonAt(action: number, { at, staged }: Partial<View> = {}): Comparison {
  return { place: { action, event: staged ? (at?.event ?? 0) : last }, staged };
}
