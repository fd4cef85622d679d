import { reached, stepsOf } from "../draw/attempt.ts";
import { layerShapes } from "../draw/parts/Node.tsx";
import { layerTones } from "../draw/scene.ts";
import { referencesIn } from "../engine/events.ts";
import type { Event, LaneInfo, Snapshot } from "../engine/generated.ts";
import { counted } from "../engine/quantities.ts";
import { notationFor } from "../text/notation.ts";
import { exitNames } from "../text/terms.ts";
import type { StepMark } from "./display.ts";
import { displayOf } from "./registry.ts";

export interface Mark extends StepMark {
  /** Of its first step. */ number: number;
  repeats: number;
}

export function markFor(event: Event, lane: LaneInfo): StepMark | undefined {
  if ("facts" in event) return displayOf(lane).steps?.mark?.(event);
  switch (event.kind) {
    case "entry-read": {
      const { layer, level } = event.table;
      return referencesIn(event) > 0
        ? { text: notationFor(lane).level(layer, level), tone: layerTones[layer], shape: layerShapes[layer] }
        : undefined;
    }
    case "exit":
      return { text: `exit: ${exitNames[event.reason]}`, tone: "fault" };
    case "handler":
      return { text: lane.host ? "guest fault" : "page fault", tone: "fault" };
    case "tlb-lookup":
      return event.verdict.is === "hit" ? { text: "TLB hit", tone: "plain" } : undefined;
    case "table-write":
      return { text: "write", tone: "plain", isWrite: true };
    case "ipi":
      return event.stage.is === "sent" ? { text: "IPI", tone: "shadow" } : undefined;
    case "paging": {
      const text = { victim: "evict", "swap-out": "swap out", "swap-in": "swap in" }[event.what.is as string];
      return text ? { text: event.byHost ? `host: ${text}` : text, tone: event.byHost ? "host" : "guest" } : undefined;
    }
    case "host":
      return event.step === "copied" ? { text: `copy ${counted(event.pages, "page")}`, tone: "host" } : undefined;
    case "invalidate":
      return { text: "invalidate", tone: "plain" };
    default:
      return undefined;
  }
}

/** The latest mark or, since an exit and the change that it traps take turns, the one before. */
function repeatedIn(marks: Mark[], text: string | undefined): Mark | undefined {
  const pair = marks.slice(-2);
  const takeTurns = pair.some(({ tone }) => tone === "fault") && pair.some(({ tone }) => tone === "plain");
  return (takeTurns ? pair : marks.slice(-1)).find((mark) => mark.text === text);
}

/** One lane's references, exits and faults so far in this action, in their order. */
export function marksOf(snapshot: Snapshot, lane: LaneInfo): Mark[] {
  const [steps, marks] = [reached(stepsOf(snapshot)), [] as Mark[]];
  const isAccess = steps[0]?.event.kind === "access";
  for (const { event, number, reference } of steps) {
    const mark = markFor(event, lane);
    if (!mark || (isAccess && mark.isWrite)) continue;
    const repeated = !reference && repeatedIn(marks, mark.text);
    if (repeated) repeated.repeats++;
    else marks.push({ ...mark, number, repeats: 1 });
  }
  return marks;
}

export function markText({ text, repeats }: Mark): string {
  return repeats > 1 ? `${text} × ${repeats}` : text;
}
