import { createContext, use } from "react";
import type { LaneInfo, Layer, Snapshot, Space, TableRef } from "../engine/generated.ts";
import type { Notation } from "../text/notation.ts";
import type { Palette, ToneName } from "./palette.ts";

/** Pictures are laid out on this canvas, and scaled to fit. */
export const canvas = { width: 840, height: 420 };

/** All that a picture may depend on. */
export interface Scene {
  snapshot: Snapshot;
  lane: LaneInfo;
  say: Notation;
  palette: Palette;
  /** The entry that is open beside the picture. */
  selected?: TableRef;
  /** A scheme with a policy shows that, even at the steps of a walk. */
  policyPinned?: boolean;
  /** Nothing in it moves. */
  still?: boolean;
  /** Without it there is nothing to press. */
  onChoose?: (choice: Choice) => void;
}

/** An entry to open, a step of this action to go to, a structure to inspect, or another side of the picture. */
export type Choice = { entry: TableRef } | { event: number } | { structure: string } | { policyPinned: boolean };

export const SceneContext = createContext<Scene | undefined>(undefined);

export function useScene(): Scene {
  const scene = use(SceneContext);
  if (!scene) throw new Error("A part of a picture was drawn outside a Stage.");
  return scene;
}

export const layerTones: Record<Layer, ToneName> = {
  guest: "guest",
  host: "host",
  shadow: "shadow",
  twin: "guest",
  outer: "host",
  folded: "shadow",
};

/** A physical address takes the colour of whoever owns that space. */
export function spaceTone(space: Space, say: Notation): ToneName {
  return (space === "hPA" || space === "mPA") && say.virtualized ? "host" : "guest";
}

export function sameEntry(one: TableRef | undefined, other: TableRef | undefined): boolean {
  return one !== undefined && JSON.stringify(one) === JSON.stringify(other);
}
