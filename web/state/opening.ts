// Opening another scenario, or another lane or view of this one.

import type { Place } from "../../lib/engine/place.ts";
import type { Opened, StepQuery } from "../../lib/engine/session.ts";
import { exampleSource } from "../../lib/scenario/examples.ts";
import type { Source, Version } from "../../lib/scenario/source.ts";
import type { Screen, View } from "../../lib/scenario/view.ts";
import { load, loadTyped } from "./loading.ts";
import { showScreen, showView } from "./navigation.ts";
import { useSession } from "./session.ts";
import { arrive } from "./stepping.ts";
import { cancelRun, withEngine } from "./walk-engine.ts";

export function openSource(source: Source): Promise<boolean> {
  return withEngine(() => load(source));
}

export function openExample(name: string, lane?: string): Promise<boolean> {
  return withEngine(async () => load({ ...(await exampleSource(name)), lane }));
}

/** Stays at the same operation, whose steps differ from scheme to scheme. */
export function chooseLane(lane: string): Promise<boolean> {
  return withEngine(({ source, snapshot }) => load({ ...source, lane }, { at: { ...snapshot.position, event: 0 } }));
}

/** Shows a lane in Walk, at a step or, from there on, at the first that fits `query`. */
export function visit(source: Source, at: Place, query?: StepQuery): Promise<boolean> {
  return withEngine(async (_, engine) => {
    const isOpen = await load(source, { at, onOpened: () => showScreen("Walk") });
    if (isOpen && query) arrive(await engine.find(query));
  });
}

/** Returns to what a link, a draft or the browser's history holds. */
export function restore({ source, typed }: Version, view?: View, unremembered = false): Promise<boolean> {
  if (useSession.getState().progress) cancelRun();
  return withEngine(async () => {
    const onOpened = ({ snapshot }: Opened): void => {
      useSession.setState({ typed });
      if (view) showView(view, snapshot.action);
    };
    const isOpen = await load({ ...source, lane: view?.lane }, { at: view?.at, unremembered, onOpened });
    if (typed) loadTyped(typed.source);
    return isOpen;
  });
}

/** As a person asks for it. From one point of a sweep, Lab means that sweep. */
export function enterScreen(screen: Screen): void {
  const base = useSession.getState().source.swept?.base;
  if (base && screen === "Lab") restore(base, { screen, lane: base.source.lane });
  else showScreen(screen);
}
