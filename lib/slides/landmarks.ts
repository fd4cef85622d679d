// What a stop's "at" names: a step, by its number or by what happens in it.

import { type Step, stepsOf } from "../draw/attempt.ts";
import { refuse } from "../engine/errors.ts";
import { isTrap } from "../engine/events.ts";
import type { Snapshot } from "../engine/generated.ts";

const kinds: Record<string, (step: Step) => boolean> = {
  reference: ({ reference }) => reference !== undefined,
  miss: ({ event }) => event.kind === "tlb-lookup" && event.verdict.is === "miss",
  hit: ({ event }) => event.kind === "cache-hit" || (event.kind === "tlb-lookup" && event.verdict.is === "hit"),
  fault: ({ event }) => event.kind === "fault",
  exit: ({ event }) => isTrap(event),
  write: ({ event }) => event.kind === "table-write",
  victim: ({ event }) => event.kind === "paging" && event.what.is === "victim",
  ipi: ({ event }) => event.kind === "ipi",
};

/** The step of this action that `at` names, if there is one. */
export function landmarkIn(snapshot: Snapshot, at: string): number | undefined {
  const [, word = "", number = "1"] = /^([a-z]*)\s*([1-9]\d*)?$/.exec(at.trim().toLowerCase()) ?? ["", "?"];
  const index = Number(number) - 1;
  if (word === "start") return 0;
  if (word === "end") return snapshot.eventCount - 1;
  if (word === "step" || word === "") return index < snapshot.eventCount ? index : undefined;
  const matches = Object.hasOwn(kinds, word) && kinds[word];
  if (matches) return stepsOf(snapshot).filter(matches)[index]?.number;
  return refuse(
    `"${at.slice(0, 40)}" names no step.`,
    `Write "start", "end", or a word and a number such as "reference 5". The words are step, ${Object.keys(kinds).join(", ")}.`,
  );
}

/** The name of the present step that is most likely to outlast a change to the machine. */
export function landmarkOf(snapshot: Snapshot): string {
  const { position, eventCount, firstEvent } = snapshot;
  if (position.event === 0) return "start";
  if (position.event === eventCount - 1) return "end";
  for (const [word, matches] of firstEvent === 0 ? Object.entries(kinds) : []) {
    const index = stepsOf(snapshot)
      .filter(matches)
      .findIndex(({ phase }) => phase === "current");
    if (index >= 0) return index === 0 && word !== "reference" ? word : `${word} ${index + 1}`;
  }
  return `step ${position.event + 1}`;
}
