// Where Compare stands.

import type { Place } from "../../lib/engine/place.ts";
import { last } from "../../lib/engine/place.ts";
import type { View } from "../../lib/scenario/view.ts";
import { useSession } from "./session.ts";
import { createStored } from "./stored.ts";

interface CompareState {
  /** The id of the scenario that the rest is about. */
  scenario?: string;
  place: Place;
  /** The labels of the two lanes that stand as full stages. */
  staged?: string[];
}

export const useCompare = createStored<CompareState>("sessionStorage", "pagewalk.compare", {
  place: { action: 0, event: last },
});

/** Without stages, Compare shows whole operations. */
export function compareAt(action: number, { at, staged }: Partial<View> = {}): void {
  useCompare.setState({
    scenario: useSession.getState().source.id,
    place: { action, event: staged ? (at?.event ?? 0) : last },
    staged,
  });
}

/** It starts at Walk's operation, and from then on keeps its own. */
export function enterCompare(): void {
  const { source, snapshot } = useSession.getState();
  if (useCompare.getState().scenario !== source.id) compareAt(snapshot.action);
}
