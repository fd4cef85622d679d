// The steps of the walk that is on stage, and what they mean for each of its nodes.
import type { EventName, EventOf } from "../engine/events.ts";
import { isNamed, referenceNumbers, referencesIn } from "../engine/events.ts";
import type { CacheId, EntryRead, Event, FormatInfo, Layer, Snapshot, TableView } from "../engine/generated.ts";
import { isPhysical } from "../text/notation.ts";

export type Phase = "past" | "current" | "future";

export interface Step<E extends Event = Event> {
  event: E;
  /** Within its action. */
  number: number;
  phase: Phase;
  reference?: number;
}

export type ReadStep = Step<EventOf<"entry-read">>;

export function stepsOf({ events, firstEvent, position }: Snapshot): Step[] {
  const references = referenceNumbers(events);
  return events.map((event, index) => {
    const number = firstEvent + index;
    const phase = number < position.event ? "past" : number === position.event ? "current" : "future";
    return { event, number, phase, reference: references[index] };
  });
}

export function currentEvent({ events, firstEvent, position }: Snapshot): Event {
  return events[position.event - firstEvent] as Event;
}

function opensEmulatedTry(event: Event): boolean {
  return "facts" in event && event.facts.beginsTry;
}

/** From one TLB lookup, or an emulator's first step, up to the next: a single try. It is empty outside an access. */
export function attemptOf(snapshot: Snapshot): Step[] {
  const steps = stepsOf(snapshot);
  const emulated = snapshot.events.some(opensEmulatedTry);
  const lookups = steps.flatMap(({ event }, index) =>
    (emulated ? opensEmulatedTry(event) : event.kind === "tlb-lookup") ? [index] : [],
  );
  const start = lookups.findLast((index) => steps[index]?.phase !== "future") ?? lookups[0];
  if (start === undefined) return steps[0]?.event.kind === "access" ? steps : [];
  return steps.slice(
    start,
    lookups.find((index) => index > start),
  );
}

export function named<Name extends EventName>(steps: Step[], name: Name): Step<EventOf<Name>>[] {
  return steps.filter((step): step is Step<EventOf<Name>> => isNamed(step.event, name));
}

export function reached<S extends Step>(steps: S[]): S[] {
  return steps.filter((step) => step.phase !== "future");
}

/** A read of a radix walk. `serves` matters only in the host's layer. */
export function readOf(steps: Step[], layer: Layer, level: number, serves: number | null = null): ReadStep | undefined {
  const matches = ({ table, ...read }: EntryRead): boolean =>
    table.layer === layer && table.level === level && read.serves === serves && read.teas === 0;
  return named(steps, "entry-read").find((step) => matches(step.event));
}

/** Of TEAs that are read in parallel, all but one are meant to find nothing. */
export function isFailure({ verdict, teas }: EntryRead): boolean {
  return (verdict.is === "absent" && teas < 2) || ["malformed", "denied", "unmarked"].includes(verdict.is);
}

/** The cache that has spared the walk its read of `level` in a table that virtual addresses index. */
export function skipperOf(attempt: Step[], level: number): CacheId | undefined {
  const answered = named(reached(attempt), "tlb-lookup").some(({ event }) =>
    ["hit", "denied"].includes(event.verdict.is),
  );
  if (answered) return "tlb";
  const hit = named(reached(attempt), "cache-hit").find(({ event }) => event.cache === "walkCache");
  return hit && level >= hit.event.level ? "walkCache" : undefined;
}

/** The same for a host entry, in the walk that locates the guest table of level `serves`, or the data. */
export function hostSkipperOf(attempt: Step[], level: number, serves: number | null): CacheId | undefined {
  // The walk cache holds a host-physical address, so it also skips the host walk for the next table.
  const above = skipperOf(attempt, serves === null ? 0 : serves + 1);
  const hits = named(reached(attempt), "cache-hit").map((step) => step.event);
  return above ?? hits.find((hit) => isPhysical(hit.layer) && hit.serves === serves && level >= hit.level)?.cache;
}

export function selectedRow(view: TableView): TableView["rows"][number] | undefined {
  return view.rows.find((row) => row.index === view.index);
}

/** Root first, down to where the address's leaf is: by the walk, else by the tables, else by the machine. */
export function levelsOf(format: FormatInfo, reads: EntryRead[], path: TableView[]): number[] {
  const end = path.at(-1);
  const pathLeaf = end && selectedRow(end)?.verdict.is === "page" ? end.table.level : undefined;
  const ended = reads.some(({ verdict }) => ["page", "denied", "unmarked"].includes(verdict.is));
  const expected = ended ? [] : [pathLeaf ?? Math.min(format.leafLevel, end?.table.level ?? format.leafLevel)];
  const lowest = Math.min(...expected, ...reads.map((read) => read.table.level));
  return format.indexBits.map((_, position) => format.indexBits.length - position).filter((level) => level >= lowest);
}

export function readsIn(steps: Step[], ...layers: Layer[]): EntryRead[] {
  return named(steps, "entry-read").flatMap(({ event }) =>
    layers.includes(event.table.layer) && event.teas === 0 ? [event] : [],
  );
}

/** The level whose index the step uses, or null if it uses the offset. */
export function activeLevel(event: Event): number | null | undefined {
  if (event.kind === "done") return "fault" in event.outcome ? undefined : null;
  return "table" in event && !isPhysical(event.table.layer) ? event.table.level : undefined;
}

/** Whether the step is about what tables hold, and no part of a walk. */
export function isSoftwareStep(snapshot: Snapshot): boolean {
  return editsTables(currentEvent(snapshot)) || attemptOf(snapshot).length === 0;
}

export function editsTables({ kind }: Event): boolean {
  return ["handler", "table-write", "table-fill", "tables-updated", "tables-freed", "invalidate"].includes(kind);
}

/** The references of this action so far: those of walks that failed, and those since. */
export function walkTally(snapshot: Snapshot): { failed: number; walking: number } {
  let [failed, walking] = [0, 0];
  for (const { event } of reached(stepsOf(snapshot))) {
    walking += referencesIn(event);
    if (event.kind === "fault") [failed, walking] = [failed + walking, 0];
  }
  return { failed, walking };
}
