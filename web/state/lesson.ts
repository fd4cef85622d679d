// The lessons that this tab has open.

import type { Mark } from "../../lib/course/marking.ts";
import type { Stop } from "../../lib/engine/generated.ts";
import { useProgress } from "./progress.ts";
import { useSession } from "./session.ts";
import { createStored } from "./stored.ts";
import type { StoredSource } from "./stored-sources.ts";
import { storedSource } from "./stored-sources.ts";

export interface Lesson {
  /** As it was before the reader's experiments. */
  source: StoredSource;
  title: string;
  stops: Stop[];
  /** The reader has closed it. */
  isLeft?: boolean;
  /** It has been taken to its stop once, so that showing it again moves nothing. */
  isBegun?: boolean;
  /** Of the prediction at the present stop, once it is made. */
  mark?: Mark;
}

/** A few, so that Back finds the one before. */
const mostLessons = 8;
const useLessons = createStored<{ lessons: Lesson[] }>("sessionStorage", "pagewalk.lessons", { lessons: [] });

function heldFor(id: string | undefined): Lesson | undefined {
  return useLessons.getState().lessons.find(({ source }) => source.id === id);
}

/** Any scenario whose stops ask or set something is a lesson, until it is left or another is opened. */
export function useLesson(): Lesson | undefined {
  const id = useSession((state) => state.source.id);
  return useLessons(({ lessons }) => lessons.find(({ source, isLeft }) => source.id === id && !isLeft));
}

/** Whether a prediction is open, which the picture must not give away. */
export function useIsAsking(): boolean {
  const lesson = useLesson();
  const stop = useProgress((progress) => lesson && progress[lesson.title]?.stop);
  return Boolean(lesson?.stops[stop ?? 0]?.ask && !lesson.mark);
}

function hold(lesson: Lesson): void {
  const others = useLessons.getState().lessons.filter(({ source }) => source.id !== lesson.source.id);
  useLessons.setState({ lessons: [...others.slice(1 - mostLessons), lesson] });
}

export function isLessonOpen(): boolean {
  return heldFor(useSession.getState().source.id) !== undefined;
}

export function changeLesson(change: Partial<Lesson>): void {
  const held = heldFor(useSession.getState().source.id);
  if (held) hold({ ...held, ...change });
}

useSession.subscribe(({ source, overview: { stops, title } }, before) => {
  if (source === before.source || !stops.some((stop) => stop.ask || stop.try)) return;
  const held = heldFor(source.id);
  // What is done on the stage or for a task is an experiment, which the next stop undoes. What is typed is an author's.
  const isTask = held?.stops[useProgress.getState()[held.title]?.stop ?? 0]?.try;
  const isReworded = held && wordsOf(stops) !== wordsOf(held.stops);
  const isAuthored = before.typed?.source.text === source.text && (isReworded || !isTask);
  if (!held || isAuthored) hold({ ...held, source: storedSource(source), title: title ?? source.name, stops });
});

function wordsOf(stops: Stop[] = []): string {
  return JSON.stringify(stops.map((stop) => [stop.say, stop.ask, stop.try, stop.at]));
}
