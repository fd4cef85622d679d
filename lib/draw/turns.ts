// An action as a sequence of turns, each taken by the guest, the hardware or the hypervisor.
import type { Event } from "../engine/generated.ts";
import { exitNames } from "../text/terms.ts";
import type { Phase, Step } from "./attempt.ts";

export type Party = "guest" | "hardware" | "hypervisor" | "outer";

export interface Turn {
  party: Party;
  label: string;
  /** The number of its first step. */
  first: number;
  phase: Phase;
  /** It is an exit, or ends in a fault. */
  alarming: boolean;
}

/** The turn that `event` begins, or none if it belongs to the one before. */
function opening(event: Event, before: Turn | undefined, exitsTo: Party): [Party, string] | undefined {
  const afterExit = before?.party === "hypervisor";
  switch (event.kind) {
    case "access":
      return ["guest", event.access];
    case "call":
      return [event.op === "reclaim" || event.op === "migrate" ? "hypervisor" : "guest", event.op];
    case "tlb-lookup":
      return ["hardware", event.verdict.is === "hit" || event.verdict.is === "denied" ? "TLB" : "walk"];
    case "exit":
      return [exitsTo, exitNames[event.reason]];
    case "forwarded":
      return ["hypervisor", "handle exit"];
    case "handler":
      return ["guest", "handle fault"];
    case "done":
      return ["guest", "fault" in event.outcome ? "give up" : "done"];
    case "table-write":
      if (event.by === "experimenter") return ["guest", "poke"];
      // Just after an exit for it, the hypervisor makes the guest's write.
      return event.by === "guest" && afterExit && before.label !== exitNames.tableWrite
        ? ["guest", "write"]
        : undefined;
    default:
      return before ? undefined : ["guest", "facts" in event ? event.step : event.kind];
  }
}

export function turnsOf(steps: Step[], exitsTo: Party = "hypervisor"): Turn[] {
  const turns: Turn[] = [];
  for (const { event, number, phase } of steps) {
    const [party, label] = opening(event, turns.at(-1), exitsTo) ?? [];
    if (party && label) turns.push({ party, label, first: number, phase, alarming: event.kind === "exit" });
    const turn = turns.at(-1);
    if (turn && phase === "current") turn.phase = phase;
    if (turn && event.kind === "fault" && phase !== "future") turn.alarming = true;
  }
  return turns;
}
