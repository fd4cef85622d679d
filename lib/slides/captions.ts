// What is said at a stop.

import { currentEvent, stepsOf } from "../draw/attempt.ts";
import { formatOf, indexBits } from "../draw/layers.ts";
import { actorOf, narrate } from "../schemes/registry.ts";
import { notationFor, type Radix } from "../text/notation.ts";
import { actorName } from "../text/sentences.ts";
import type { LaneSnapshot, SlideData } from "./slide-data.ts";

export function captionOf({ stop, shots, operation }: SlideData, radix: Radix): string {
  const [{ lane, snapshot }] = shots;
  if (stop.ask)
    return [stop.ask.question, ...(stop.ask.choices ?? []).map((choice, before) => `${before + 1}. ${choice}`)].join(
      "\n",
    );
  if (stop.say) return stop.say;
  if (stop.compare) return snapshot.say ?? `Every scheme has now done the same thing: ${operation}.`;
  // An operation's own caption stands at its first step, or at its only stop.
  if (snapshot.say && (snapshot.position.event === 0 || stop.at === "end")) return snapshot.say;
  const sentence = (shot: LaneSnapshot): string =>
    narrate(currentEvent(shot.snapshot), shot.lane, notationFor(shot.lane, radix));
  return stop.beside
    ? shots.map((shot) => `${shot.lane.label}: ${sentence(shot)}`).join("\n")
    : sentence({ lane, snapshot });
}

export function headingOf({ stop, shots: [{ lane, snapshot }], operation }: SlideData): string {
  if (stop.compare || stop.beside) return operation;
  const reference = stepsOf(snapshot).find(({ phase }) => phase === "current")?.reference;
  const actor = actorName(actorOf(currentEvent(snapshot), lane), notationFor(lane));
  return [lane.label, reference && `reference ${reference}`, actor].filter(Boolean).join(" · ");
}

/** How the step's entry is found, if it has one. */
export function arithmeticOf({ stop, shots: [{ lane, snapshot }] }: SlideData, radix: Radix): string {
  const [{ entry }, say] = [snapshot, notationFor(lane, radix)];
  if (!entry || stop.compare || stop.beside) return "";
  const { layer, level, address, space } = entry.table;
  const index = say.field(entry.index, indexBits(formatOf(layer, lane), level));
  return `${say.number(address)} + ${index} × ${entry.entryBytes} = ${say.address(space, entry.address)}`;
}
