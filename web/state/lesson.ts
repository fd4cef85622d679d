import { create } from "zustand";
import type { Mark } from "../../lib/course/marking.ts";
import type { Stop } from "../../lib/engine/generated.ts";
import type { Source } from "../../lib/scenario/source.ts";
import { useSession } from "./session.ts";

export interface Lesson {
  /** As it was before the reader's experiments. */
  source: Source;
  title: string;
  stops: Stop[];
}

function wordsOf(stops: Stop[] = []): string {
  return JSON.stringify(stops.map((stop) => [stop.say, stop.ask, stop.try, stop.at]));
}

interface LessonState {
  lesson?: Lesson;
  /** The reader has closed it. */
  isLeft?: boolean;
  /** It has been taken to its stop once, so that showing it again moves nothing. */
  isBegun?: boolean;
  /** Of the prediction at the present stop, once it is made. */
  mark?: Mark;
}

export const useLessonState = create<LessonState>(() => ({}));

/** Any scenario whose stops ask or set something is a lesson, until it is left or another is opened. */
export function useLesson(): Lesson | undefined {
  const id = useSession((state) => state.source.id);
  return useLessonState(({ lesson, isLeft }) => (lesson?.source.id === id && !isLeft ? lesson : undefined));
}

useSession.subscribe(({ source, overview: { stops, title } }, before) => {
  if (source === before.source || !stops.some((stop) => stop.ask || stop.try)) return;
  const [held, lesson] = [useLessonState.getState().lesson, { source, title: title ?? source.name, stops }];
  if (!held || held.source.id !== source.id) return useLessonState.setState({ lesson }, true);
  // A reader's experiments may move or drop stops. Only an author adds or rewords them.
  const isRewritten = stops.length >= held.stops.length && source.edited && wordsOf(stops) !== wordsOf(held.stops);
  if (isRewritten) useLessonState.setState({ lesson });
});
