// The steps of one miss, or of one call from software, as a line of stations that wraps.

import { attemptOf, currentEvent, type Step, stepsOf } from "../../draw/attempt.ts";
import type { ToneName } from "../../draw/palette.ts";
import { textWidth } from "../../draw/parts/Label.tsx";
import type { Scene } from "../../draw/scene.ts";
import { referencesIn } from "../../engine/events.ts";
import type { Event, ScriptStep } from "../../engine/generated.ts";
import { bytesText, shortened } from "../../engine/quantities.ts";
import { isPhysical } from "../../text/notation.ts";
import { cacheNames, faultNames } from "../../text/terms.ts";
import { hookName, scriptActor } from "./words.ts";

/** A box for a step that reads no memory, or a run of references. */
export interface Station {
  steps: Step[];
  /** In the box. A run of references has none. */
  name?: string;
  /** Beneath it. A box's gives the outcome, and so waits for its step. */
  note: string;
  tone: ToneName;
}

export interface Placed extends Station {
  left: number;
  width: number;
  line: number;
}

export const [nodePitch, gap] = [29, 22];
const mostInRun = 12;

function isSoftwares(event: Event): boolean {
  return event.kind === "script" && scriptActor(event) !== "hardware";
}

/** While software calls the script, that call. Otherwise the try at the access, up to its fault. */
export function flowSteps({ snapshot }: Scene): Step[] {
  if (!isSoftwares(currentEvent(snapshot))) {
    const attempt = attemptOf(snapshot);
    const fault = attempt.findIndex(({ event }) => event.kind === "fault");
    return fault < 0 ? attempt : attempt.slice(0, fault + 1);
  }
  const steps = stepsOf(snapshot);
  const now = steps.findIndex(({ phase }) => phase === "current");
  const isTold = ({ event }: Step): boolean => event.kind === "script" && event.step === "told";
  const isOutside = ({ event }: Step): boolean => !isSoftwares(event) && event.kind !== "exit";
  const start = steps.findLastIndex(
    (step, index) => index <= now && (isTold(step) || isOutside(steps[index - 1] ?? step)),
  );
  const end = steps.findIndex((step, index) => index > now && (isTold(step) || isOutside(step)));
  return steps.slice(Math.max(0, start), end < 0 ? undefined : end);
}

function ownStation(step: ScriptStep, isReference: boolean): Omit<Station, "steps"> | undefined {
  const tone = "shadow";
  switch (step.step) {
    case "told":
      return {
        name: hookName(step.hook),
        note: bytesText(step.range.bytes),
        tone: step.hook.startsWith("host") ? "host" : "guest",
      };
    case "read": {
      const name = step.rows[0]?.name ?? (step.host ? "host’s memory" : "memory");
      return { note: step.physical.length > 1 ? `${name}, ${step.physical.length} at once` : name, tone };
    }
    case "write":
      return isReference
        ? { note: `write ${step.row.name}`, tone }
        : { name: step.row.name, note: `row ${step.row.index}`, tone };
    case "registers":
      return { name: step.row.name, note: step.written ? "written" : "", tone };
    case "lookup":
      return { name: step.row.name, note: step.hit ? "hit" : "miss", tone };
    case "insert":
      return { name: step.row.name, note: `fills ${bytesText(step.bytes)}`, tone };
    case "forget":
      return { name: step.row.name, note: `drops ${step.dropped}`, tone };
    case "say":
      return undefined;
  }
}

function stationOf(event: Event, { say }: Scene): Omit<Station, "steps"> | undefined {
  switch (event.kind) {
    case "script":
      return ownStation(event, referencesIn(event) > 0);
    case "entry-read": {
      const level = isPhysical(event.table.layer) ? event.serves : event.table.level;
      return {
        note: !say.virtualized ? "page table" : level === null ? "data" : say.level("guest", level),
        tone: "guest",
      };
    }
    case "tlb-lookup":
      return { name: "TLB", note: event.verdict.is, tone: "plain" };
    case "cache-hit":
      return { name: cacheNames[event.cache], note: "hit", tone: "plain" };
    case "exit":
      return { name: "exit", note: "", tone: "fault" };
    case "fault":
      return { name: "fault", note: faultNames[event.fault], tone: "fault" };
    case "done":
      return "fault" in event.outcome
        ? undefined
        : { name: "data", note: say.address("hPA", event.outcome.physical), tone: "plain" };
    default:
      return undefined;
  }
}

export function shapesWidth({ name, steps }: Station): number {
  return name ? textWidth(name, 12.5) + 20 : steps.length * nodePitch;
}

export function placedStations(steps: Step[], scene: Scene, room: number): Placed[] {
  const stations: Station[] = [];
  for (const step of steps) {
    const [own, last] = [stationOf(step.event, scene), stations.at(-1)];
    const goesOn = own && last && !own.name && !last.name && own.note === last.note && last.steps.length < mostInRun;
    if (goesOn) last.steps.push(step);
    else if (own)
      stations.push({
        ...own,
        name: own.name && shortened(own.name, 22),
        note: shortened(own.note, 36),
        steps: [step],
      });
  }
  let [left, line] = [0, 0];
  return stations.map((station) => {
    const isHosts = station.steps.every(({ event }) => event.kind === "entry-read" && isPhysical(event.table.layer));
    if (isHosts) Object.assign(station, { note: "host walk", tone: "host" });
    const width = Math.max(shapesWidth(station), textWidth(station.note, 12));
    if (left + width > room) [left, line] = [gap, line + 1];
    left += width + gap;
    return { ...station, left: left - width - gap, width, line };
  });
}
