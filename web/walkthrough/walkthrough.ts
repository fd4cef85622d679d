// A scenario as a row of stops: what an embed, the presenter and every export show.
import { placed } from "../edit/jsonc.ts";
import type { Overview, Stop } from "../engine/generated.ts";
import { plainProblem, Refused } from "../engine/problems.ts";
import type { Source } from "../walk/source.ts";
import type { View } from "../walk/view.ts";
import { type Frame, type Framer, frameOf, reach } from "./frames.ts";
import { everyStop, indexAt, mostStops, withNamedStages } from "./stops.ts";

export interface Walkthrough {
  source: Source;
  title: string;
  length: number;
  /** The index of the stop to open at. */
  first: number;
  /** It throws `Refused` for a stop that names no step. */
  frameAt(index: number): Promise<Frame>;
}

export interface Choice {
  /** It matters only where there are no stops of the author's. */
  view: View;
  /** Passes over the author's stops. */
  everyStep?: boolean;
}

export async function openWalkthrough(
  framer: Framer,
  source: Source,
  { view, everyStep }: Choice,
): Promise<Walkthrough> {
  const { overview } = await reach(framer, source, view.lane);
  const isAuthored = overview.stops.length > 0 && !everyStep;
  const stops = isAuthored ? overview.stops : await stepsIn(framer, source, withNamedStages(view, overview));
  if (stops.length > mostStops) {
    const problem = plainProblem(`It has more than ${mostStops} stops, which is the limit.`, "Split it in two.");
    throw new Refused(placed(problem, source.text, ["stops"]));
  }
  const blame = (index: number, error: unknown): never => {
    if (!(error instanceof Refused) || error.problem.line !== null || !isAuthored) throw error;
    throw new Refused(placed(error.problem, source.text, ["stops", index]));
  };
  // A question is a slide of its own, before the one that answers it.
  const slides = stops.flatMap((stop, index) => [
    ...(stop.ask ? [{ index, stop }] : []),
    { index, stop: { ...stop, ask: undefined } },
  ]);
  return {
    source,
    title: overview.title ?? source.name,
    length: slides.length,
    first: !isAuthored && view.at ? indexAt(stops, view.at) : 0,
    frameAt: (number) => {
      const { index, stop } = slides[number] as (typeof slides)[number];
      return frameOf(framer, source, stop).catch((error) => blame(index, error));
    },
  };
}

async function stepsIn(framer: Framer, source: Source, view: View): Promise<Stop[]> {
  const lanes = (view.screen === "Compare" && view.staged) || [view.lane];
  const shown = await Promise.all(lanes.map(async (lane) => (await reach(framer, source, lane)).overview));
  return everyStop(shown as [Overview, ...Overview[]], view);
}

export async function framesOf({ length, frameAt }: Walkthrough): Promise<Frame[]> {
  const frames: Frame[] = [];
  while (frames.length < length) frames.push(await frameAt(frames.length));
  return frames;
}
