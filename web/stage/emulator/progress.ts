// How far the try on stage has come along each route.
import type { Emulation, Snapshot } from "../../engine/generated.ts";
import { attemptOf, ofKind, type Phase, reached, type Step, stepsOf } from "../attempt.ts";

export type EmulationStep<Name extends Emulation["step"]> = Step<
  { kind: "emulation" } & Extract<Emulation, { step: Name }>
>;

export function stepNamed<Name extends Emulation["step"]>(steps: Step[], name: Name): EmulationStep<Name> | undefined {
  return steps.find((step): step is EmulationStep<Name> => step.event.kind === "emulation" && step.event.step === name);
}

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
    ofKind(past, "tlb-lookup").some(({ event }) => event.verdict.is === "hit") ||
    ofKind(past, "entry-read").some(({ event }) => event.table.layer === "host" && event.verdict.is === "page");
  const foundRam = stepNamed(earlier, "mmt")?.event.found ?? stepNamed(past, "soft-lookup")?.event.found;
  return {
    attempt,
    past,
    translated,
    knowsRam: translated || Boolean(foundRam),
    knowsFrame: translated || stepNamed(earlier, "mmap") !== undefined,
  };
}
