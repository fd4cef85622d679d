// A scenario as a row of stops: what an embed, the presenter and every export show.

import { InputError, plainDiagnostic } from "../engine/errors.ts";
import type { Overview, Stop } from "../engine/generated.ts";
import { placed } from "../engine/syntax.ts";
import type { Source } from "../scenario/source.ts";
import type { View } from "../scenario/view.ts";
import { reach, type SlideData, type Snapshots, slideDataOf } from "./slide-data.ts";
import { everyStop, indexAt, mostStops, withNamedStages } from "./stops.ts";

export interface Walkthrough {
  source: Source;
  title: string;
  length: number;
  /** The index of the stop to open at. */
  first: number;
  /** It throws `InputError` for a stop that names no step. */
  slideAt(index: number): Promise<SlideData>;
}

export interface Choice {
  /** It matters only where there are no stops of the author's. */
  view: View;
  /** Passes over the author's stops. */
  everyStep?: boolean;
}

export async function openWalkthrough(
  snapshots: Snapshots,
  source: Source,
  { view, everyStep }: Choice,
): Promise<Walkthrough> {
  const { overview } = await reach(snapshots, source, view.lane);
  const isAuthored = overview.stops.length > 0 && !everyStep;
  const stops = isAuthored ? overview.stops : await stepsIn(snapshots, source, withNamedStages(view, overview));
  if (stops.length > mostStops) {
    const diagnostic = plainDiagnostic(`It has more than ${mostStops} stops, which is the limit.`, "Split it in two.");
    throw new InputError(placed(diagnostic, source.text, ["stops"]));
  }
  const blame = (index: number, error: unknown): never => {
    if (!(error instanceof InputError) || error.diagnostic.line !== null || !isAuthored) throw error;
    throw new InputError(placed(error.diagnostic, source.text, ["stops", index]));
  };
  // A question is a slide of its own, before the one that answers it.
  const pages = stops.flatMap((stop, index) => [
    ...(stop.ask ? [{ index, stop }] : []),
    { index, stop: { ...stop, ask: undefined } },
  ]);
  return {
    source,
    title: overview.title ?? source.name,
    length: pages.length,
    first: !isAuthored && view.at ? indexAt(stops, view.at) : 0,
    slideAt: (number) => {
      const { index, stop } = pages[number] as (typeof pages)[number];
      return slideDataOf(snapshots, source, stop).catch((error) => blame(index, error));
    },
  };
}

async function stepsIn(snapshots: Snapshots, source: Source, view: View): Promise<Stop[]> {
  const lanes = (view.screen === "Compare" && view.staged) || [view.lane];
  const shown = await Promise.all(lanes.map(async (lane) => (await reach(snapshots, source, lane)).overview));
  return everyStop(shown as [Overview, ...Overview[]], view);
}

export async function slidesOf({ length, slideAt }: Walkthrough): Promise<SlideData[]> {
  const slides: SlideData[] = [];
  while (slides.length < length) slides.push(await slideAt(slides.length));
  return slides;
}
