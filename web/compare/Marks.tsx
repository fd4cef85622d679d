import type { ReactElement } from "react";
import type { Event, Snapshot } from "../engine/generated.ts";
import { counted } from "../narration/notation.ts";
import { exitNames } from "../narration/terms.ts";
import { reached, type Step, stepsOf } from "../stage/attempt.ts";
import type { ToneName } from "../stage/palette.ts";
import { layerShapes, outline, type Shape } from "../stage/parts/Node.tsx";
import { layerTones } from "../stage/scene.ts";

type Mark = { number: number; tone: ToneName; text: string; shape?: Shape; repeats: number };

const mostMarks = 60;

function wordsFor(event: Event): [string, ToneName] | undefined {
  switch (event.kind) {
    case "exit":
      return [`exit: ${exitNames[event.reason]}`, "fault"];
    case "handler":
      return ["guest fault", "fault"];
    case "tlb-lookup":
      return event.verdict.is === "hit" ? ["TLB hit", "plain"] : undefined;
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

function marksOf(steps: Step[]): Mark[] {
  const marks: Mark[] = [];
  for (const { event, number, reference } of steps) {
    const [[text, tone] = [], latest] = [wordsFor(event), marks.at(-1)];
    if (reference && event.kind === "entry-read") {
      const { layer, level } = event.table;
      marks.push({
        number,
        tone: layerTones[layer],
        text: `${layer} L${level}`,
        shape: layerShapes[layer],
        repeats: 1,
      });
    } else if (reference) marks.push({ number, tone: "tag", text: "tag", shape: "diamond", repeats: 1 });
    else if (latest && latest.text === text) latest.repeats++;
    else if (text && tone) marks.push({ number, tone, text, repeats: 1 });
  }
  return marks;
}

/** One lane's references, exits and faults in this action, in their order. */
export function Marks({ snapshot }: { snapshot: Snapshot }): ReactElement {
  const steps = reached(stepsOf(snapshot));
  // In an access, the writes that a fault or an exit makes would crowd out the walks.
  const isAccess = steps[0]?.event.kind === "access";
  const marks = marksOf(steps.filter(({ event }) => !isAccess || event.kind !== "table-write"));
  return (
    <div className="marks">
      {snapshot.firstEvent > 0 && <small>{`${counted(snapshot.firstEvent, "step")}, then`}</small>}
      {marks.slice(0, mostMarks).map(({ number, tone, text, shape, repeats }) =>
        shape ? (
          <svg key={number} className={tone} viewBox="-11 -11 22 22" role="img">
            <title>{text}</title>
            <path d={outline(shape, 8.4)} />
          </svg>
        ) : (
          <span key={number} className={tone}>
            {repeats > 1 ? `${text} × ${repeats}` : text}
          </span>
        ),
      )}
      {marks.length > mostMarks && <small>{`and ${marks.length - mostMarks} more`}</small>}
      {marks.length === 0 && <small>no reference and no exit</small>}
    </div>
  );
}
