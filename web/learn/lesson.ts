import { useState } from "react";
import type { Stop } from "../engine/generated.ts";
import type { Source } from "../walk/source.ts";
import type { WalkState } from "../walk/store.ts";

export interface Lesson {
  /** As it was before the reader's experiments. */
  source: Source;
  title: string;
  stops: Stop[];
}

function wordsOf(stops: Stop[] = []): string {
  return JSON.stringify(stops.map((stop) => [stop.say, stop.ask, stop.try, stop.at]));
}

/** Any scenario whose stops ask or set something is a lesson, until it is left or another is opened. */
export function useLesson({ source, overview: { stops, title } }: WalkState): [Lesson | undefined, leave: () => void] {
  const [held, hold] = useState<Lesson>();
  const [left, leave] = useState<string>();
  const isLesson = stops.some((stop) => stop.ask || stop.try);
  // A reader's experiments may move or drop stops. Only an author adds or rewords them.
  const isRewritten =
    stops.length >= (held?.stops.length ?? 0) && source.edited && wordsOf(stops) !== wordsOf(held?.stops);
  if (isLesson && (held?.source.id !== source.id || isRewritten)) hold({ source, title: title ?? source.name, stops });
  return [held?.source.id === source.id && left !== source.id ? held : undefined, () => leave(source.id)];
}
