import type { Event, Snapshot } from "../engine/generated.ts";
import { referencesIn } from "../narration/narrate.ts";
import { exitNames } from "../narration/terms.ts";
import { reached, type Step, stepsOf } from "../stage/attempt.ts";
import type { ToneName } from "../stage/palette.ts";
import { layerShapes, type Shape } from "../stage/parts/Node.tsx";
import { layerTones } from "../stage/scene.ts";

export type Mark = { number: number; tone: ToneName; text: string; shape?: Shape; repeats: number };

function wordsFor(event: Event): [string, ToneName] | undefined {
  switch (event.kind) {
    case "exit":
      return [`exit: ${exitNames[event.reason]}`, "fault"];
    case "handler":
      return ["guest fault", "fault"];
    case "tlb-lookup":
      return event.verdict.is === "hit" ? ["TLB hit", "plain"] : undefined;
    case "cuckoo":
      return event.step === "probes" ? undefined : [event.step, "plain"];
    case "xen":
      return event.step === "validate" && event.verdict !== "valid" ? ["refused", "fault"] : undefined;
    case "table-write":
      return ["write", "plain"];
    case "invalidate":
      return ["invalidate", "plain"];
    case "emulation":
      if (event.step === "soft-lookup") return [`software TLB ${event.found ? "hit" : "miss"}`, "plain"];
      return event.step === "signal"
        ? ["SIGSEGV", "fault"]
        : ["mmap", "unmap", "prefill"].includes(event.step)
          ? [event.step, "plain"]
          : undefined;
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

function marksIn(steps: Step[]): Mark[] {
  const marks: Mark[] = [];
  for (const { event, number, reference } of steps) {
    const [text, tone] = wordsFor(event) ?? [];
    const repeated = repeatedIn(marks, text);
    if (reference && event.kind === "entry-read") {
      const { layer, level } = event.table;
      marks.push({
        number,
        tone: layerTones[layer],
        text: `${layer} L${level}`,
        shape: layerShapes[layer],
        repeats: 1,
      });
    } else if (reference && event.kind === "cuckoo")
      marks.push({ number, tone: layerTones[event.layer], text: `${referencesIn(event)} at once`, repeats: 1 });
    else if (reference) marks.push({ number, tone: "tag", text: "tag", shape: "diamond", repeats: 1 });
    else if (repeated) repeated.repeats++;
    else if (text && tone) marks.push({ number, tone, text, repeats: 1 });
  }
  return marks;
}

/** One lane's references, exits and faults so far in this action, in their order. */
export function marksOf(snapshot: Snapshot): Mark[] {
  const steps = reached(stepsOf(snapshot));
  // In an access, the writes that a fault or an exit makes would crowd out the walks.
  const isAccess = steps[0]?.event.kind === "access";
  return marksIn(
    steps.filter(
      ({ event }) =>
        !isAccess || (event.kind !== "table-write" && (event.kind !== "cuckoo" || event.step === "probes")),
    ),
  );
}

export function markText({ text, repeats }: Mark): string {
  return repeats > 1 ? `${text} × ${repeats}` : text;
}
