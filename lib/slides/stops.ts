// Stops made from where the page stands, and the way back.

import { refuse } from "../engine/errors.ts";
import type { Overview, Position, Stop } from "../engine/generated.ts";
import { last, positionOf } from "../engine/place.ts";
import type { ViewOptions } from "../engine/views.ts";
import type { View } from "../scenario/view.ts";
import type { SlideData } from "./slide-data.ts";
import { viewOptionsOf } from "./slide-data.ts";

export const mostStops = 200;

/** Without the keys that say only what is usual. */
export function stopAt({ operation, iteration }: Position, at: string, { screen, lane, staged, shown }: View): Stop {
  const [scheme, beside] = screen === "Compare" ? (staged ?? []) : [lane];
  const isTable = screen === "Compare" && !staged;
  return {
    operation: operation + 1,
    ...((iteration > 0 || isTable) && { iteration: iteration + 1 }),
    at,
    ...(scheme && { scheme }),
    ...(beside && { beside }),
    ...(isTable ? { compare: true } : shown && givenIn(shown)),
  };
}

function givenIn({ view, trees, open, zoom }: ViewOptions): Stop {
  return { view, ...(trees?.length && { trees }), ...(open?.length && { open }), ...(zoom && { zoom }) };
}

/** "Two stages" leaves their labels empty until a person picks some. */
export function withNamedStages(view: View, { lanes }: Overview): View {
  return { ...view, staged: view.staged?.map((label, side) => label || ((lanes[side] ?? lanes[0])?.[0] ?? "")) };
}

/** Every step of the lanes shown; if those are too many, the end of every action, or else of every operation. */
export function everyStop(shown: [Overview, ...Overview[]], view: View): Stop[] {
  const [overview] = shown;
  const { actions, starts } = overview;
  const stop = (action: number, at: string): Stop => stopAt(positionOf({ action, event: last }, overview), at, view);
  const counts = overview.steps?.map((_, action) => Math.max(...shown.map(({ steps }) => steps?.[action] ?? Infinity)));
  const isTable = view.screen === "Compare" && !view.staged;
  if (actions === 0) return [stop(0, "start")];
  if (counts && !isTable && counts.reduce((sum, count) => sum + count, 0) <= mostStops)
    return counts.flatMap((count, action) =>
      Array.from({ length: count }, (_, step) => stop(action, `step ${step + 1}`)),
    );
  if (actions <= mostStops) return Array.from({ length: actions }, (_, action) => stop(action, "end"));
  if (starts.length > mostStops)
    refuse(
      `A walkthrough has at most ${mostStops} stops, and this program has more operations.`,
      "Choose stops under Edit and Stops.",
    );
  return [...new Set([...starts.slice(1), actions])].filter(Boolean).map((next) => stop(next - 1, "end"));
}

/** The last of `everyStop` that is not past `position`. */
export function indexAt(stops: Stop[], { operation, iteration, event }: Position): number {
  const order = (stop: Stop): number =>
    (stop.operation ?? 1) - 1 - operation ||
    (stop.iteration ?? 1) - 1 - iteration ||
    Number(/\d+/.exec(stop.at ?? "")?.[0] ?? 1) - 1 - event;
  return Math.max(
    0,
    stops.findLastIndex((stop) => order(stop) <= 0),
  );
}

export function viewOfSlide({ stop, shots }: SlideData): View {
  const at = shots.map(({ snapshot }) => snapshot.position).reduce((a, b) => (b.event > a.event ? b : a));
  if (stop.compare) return { screen: "Compare", at: { ...at, event: 0 } };
  const shown = stop.view ? viewOptionsOf(stop, stop.view) : undefined;
  if (stop.beside) return { screen: "Compare", at, staged: shots.map(({ lane }) => lane.label), shown };
  return { screen: "Walk", lane: stop.scheme ?? undefined, at, shown };
}
