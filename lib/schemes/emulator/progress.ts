// How far the try on stage has come along each route.

import { attemptOf, named, type Phase, reached, type Step, stepsOf } from "../../draw/attempt.ts";
import type { Snapshot } from "../../engine/generated.ts";

export function phaseOf(step: Step | undefined): Phase {
  return step?.phase ?? "future";
}

export interface Progress {
  attempt: Step[];
  past: Step[];
  /** Whether the page's place in guest RAM, and its frame, may be shown. */
  knowsRam: boolean;
  knowsFrame: boolean;
  /** The host's MMU has found the frame. */
  translated: boolean;
}

export function progressOf(snapshot: Snapshot): Progress {
  const attempt = attemptOf(snapshot);
  const [past, earlier] = [reached(attempt), reached(stepsOf(snapshot))];
  const translated =
    named(past, "tlb-lookup").some(({ event }) => event.verdict.is === "hit") ||
    named(past, "entry-read").some(({ event }) => event.table.layer === "host" && event.verdict.is === "page");
  const foundRam = named(earlier, "mmt")[0]?.event.found ?? named(past, "soft-lookup")[0]?.event.found;
  return {
    attempt,
    past,
    translated,
    knowsRam: translated || Boolean(foundRam),
    knowsFrame: translated || named(earlier, "mmap")[0] !== undefined,
  };
}
