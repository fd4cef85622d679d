import { createContext, use } from "react";
import type { LaneInfo, Layer, Snapshot, Space, TableRef, ViewData } from "../engine/generated.ts";
import type { JsonObject } from "../engine/json.ts";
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
  /** For Tables and Memory. Without it, the picture is the path. */
  data?: ViewData;
  /** The room that it has. The default is `canvas`, which is also what a path is scaled from unless it is narrow. */
  size?: Size;
  /** Where a picture is on its way from the one before. */
  motion?: Motion;
  /** A lesson's question is open, so what the walk has not read is hidden. */
  asking?: boolean;
  /** Style sheets move nothing in it. */
  still?: boolean;
  /** Without it there is nothing to press. */
  onChoose?: (choice: Choice) => void;
}

export type Size = typeof canvas;

export interface Motion {
  from?: ViewData;
  /** From 0 to 1. */
  time: number;
}

/** What pressing a part of a picture asks for. */
export type Choice =
  | { entry: TableRef }
  /** All of its entries. */
  | { table: TableRef }
  /** A step of this action. */
  | { event: number }
  | { structure: string }
  | { policyPinned: boolean }
  /** An access to it. */
  | { page: string; rights: string | null; process: string | null }
  /** The next operation of the program. */
  | { operation: JsonObject }
  /** Who maps it. */
  | { frame: string }
  /** More around this location. */
  | { open: string };

/** Part of a picture, as rows of words. */
export interface TextTable {
  title: string;
  columns: string[];
  rows: string[][];
}

/** Of a row in Tables and Memory. Less would be too small to press. */
export const rowPitch = 24;

/** How many rows the core is asked to fill. */
export function rowsIn({ height }: Size): number {
  return Math.floor(height / rowPitch) - 2;
}

/** Below this width a path is drawn as a list of rows. */
export function isNarrow({ width }: Size): boolean {
  return width < 600;
}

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
