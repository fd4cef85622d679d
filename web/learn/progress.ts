import { Kept } from "../shell/kept.ts";

export interface Progress {
  /** The index of the stop last shown. */
  stop: number;
  stops: number;
  finished: boolean;
}

/** By the lesson's title, which survives a link, a copy and an edit. It is stored, so later releases must still read it. */
export const progress = new Kept<Record<string, Progress>>("pagewalk.lessons.1", {});
