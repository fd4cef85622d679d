// What the front end needs from a scheme. Each folder here exports one of these.

import type { ComponentType } from "react";
import type { ToneName } from "../draw/palette.ts";
import type { Shape } from "../draw/parts/Node.tsx";
import type { SchemeEvent, SharedEvent } from "../engine/events.ts";
import type { LaneInfo, Listing, Snapshot, Word } from "../engine/generated.ts";
import type { Notation } from "../text/notation.ts";
import type { Speaker } from "../text/sentences.ts";

export interface SchemeDisplay<Own extends SchemeEvent = SchemeEvent> {
  View: ComponentType;
  /** What the Tables view shows under its tree, and how tall that is. */
  tables?: [View: ComponentType<{ top: number }>, height: number];
  /** For the steps that only this scheme takes. */
  steps?: StepsDisplay<Own>;
  /** Its own words for a shared step, where those of `lib/text` would mislead. */
  reword?(event: SharedEvent, say: Notation): string | undefined;
  /** Shapes that only its picture has. */
  legend?: LegendKey[];
  /** It needs contiguous memory, so the machine's fragmentation matters. */
  needsBlocks?: boolean;
}

export interface StepsDisplay<Own> {
  actor(event: Own): Speaker;
  sentence(event: Own, say: Notation, lane: LaneInfo): string;
  /** How Compare lists the step, if it does. */
  mark?(event: Own): StepMark | undefined;
  /** The structure whose rows `details` reads. */
  structure?: string;
  details?(event: Own, context: DetailsContext): StepDetails | undefined;
}

export type LegendKey = [shape: Shape, tone: ToneName, meaning: string];

export interface StepMark {
  tone: ToneName;
  text: string;
  shape?: Shape;
  /** Within an access, the writes that a fault makes would crowd out the walks. */
  isWrite?: boolean;
}

export interface DetailsContext {
  snapshot: Snapshot;
  lane: LaneInfo;
  say: Notation;
  /** Empty until they have arrived. */
  listings: Listing[];
}

export type Fact = [name: string, value: string];

/** What stands under a step's sentence. */
export interface StepDetails {
  title: string;
  tone: ToneName;
  /** The last is the outcome. One that does not apply is `false`. */
  facts: (Fact | false)[];
  failed?: boolean;
  /** A link to the inspector of a structure. */
  opens?: [structure: string, label: string];
  /** Bits to flip. */
  word?: Word | null;
  wordMeaning?: string;
}
