// An attempt's steps as fetches: in one layer a register match, and for each match some arithmetic and a read.

import type { ReadStep, Step } from "../../draw/attempt.ts";
import type { EventOf } from "../../engine/events.ts";
import { isNamed } from "../../engine/events.ts";
import type { Layer, RegisterView } from "../../engine/generated.ts";

export interface Probe {
  index: Step<EventOf<"tea-index">>;
  read?: ReadStep;
}

export interface Fetch {
  match: Step<EventOf<"tea-match">>;
  /** One for each page size. */
  probes: Probe[];
}

export function fetchesIn(attempt: Step[], layer: Layer): Fetch[] {
  const fetches: Fetch[] = [];
  for (const step of attempt) {
    const { event } = step;
    const probes = fetches.at(-1)?.probes;
    if (isNamed(event, "tea-match") && event.layer === layer) fetches.push({ match: { ...step, event }, probes: [] });
    if (isNamed(event, "tea-index") && event.layer === layer) probes?.push({ index: { ...step, event } });
    if (event.kind === "entry-read" && event.teas > 0 && event.table.layer === layer) {
      (probes?.at(-1) as Probe).read = { ...step, event };
    }
  }
  return fetches;
}

/** The probe under way or, once all are done, the one that found the leaf. */
export function probeOnStage({ probes }: Fetch): Probe | undefined {
  const done = probes.every(({ read }) => read?.phase === "past");
  const found = probes.findLast(({ read }) => read?.event.verdict.is === "page");
  return (done && found) || probes.findLast(({ index }) => index.phase !== "future");
}

/** Whether a register is the one that a step is about. The core has decided that already, by the same test. */
export function isInRange({ start, bytes }: RegisterView, address: string): boolean {
  return BigInt.asUintN(64, BigInt(address) - BigInt(start)) < BigInt(bytes);
}
