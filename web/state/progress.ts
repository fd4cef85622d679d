import { createStored } from "./stored.ts";

export interface LessonProgress {
  /** The index of the stop last shown. */
  stop: number;
  stops: number;
  finished: boolean;
}

/** By the lesson's title, which survives a link, a copy and an edit. It is stored, so later releases must still read it. */
export const useProgress = createStored<Record<string, LessonProgress>>("localStorage", "pagewalk.lessons.1", {});
