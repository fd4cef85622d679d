// Where Compare stands.
import { create } from "zustand";
import type { Place } from "../../lib/engine/place.ts";
import { last } from "../../lib/engine/place.ts";
import type { View } from "../../lib/scenario/view.ts";
import { useSession } from "./session.ts";

interface CompareState {
  place: Place;
  /** The labels of the two lanes that stand as full stages. */
  staged?: string[];
}

export const useCompare = create<CompareState>(() => ({ place: { action: 0, event: last } }));

/** Without stages, Compare shows whole operations. */
export function compareAt(action: number, { at, staged }: Partial<View> = {}): void {
  useCompare.setState({ place: { action, event: staged ? (at?.event ?? 0) : last }, staged });
}

export function enterCompare(): void {
  compareAt(useSession.getState().snapshot.action);
}
