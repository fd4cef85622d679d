// Telling steps apart. Those that all schemes share go by their `kind`, and a scheme's own by their `step`.
import type { Event } from "./generated.ts";

export type SchemeEvent = Extract<Event, { facts: unknown }>;
export type SharedEvent = Exclude<Event, SchemeEvent>;
export type EventName = SharedEvent["kind"] | SchemeEvent["step"];
export type EventOf<Name extends EventName> =
  Extract<SharedEvent, { kind: Name }> | Extract<SchemeEvent, { step: Name }>;

export function isNamed<Name extends EventName>(event: Event, name: Name): event is EventOf<Name> {
  return ("facts" in event ? event.step : event.kind) === name;
}

/** An exit, or what takes its place under an emulator. */
export function isTrap(event: Event): boolean {
  return "facts" in event ? event.facts.traps : event.kind === "exit";
}

/** How many memory reads translation hardware makes in a step. */
export function referencesIn(event: Event): number {
  if ("facts" in event) return event.facts.references.length;
  return Number(event.kind === "entry-read" && event.by === "hardware" && !event.in_register);
}

/** For each event, which reference of its walk it is, counting from 1. Of several, it is the last. */
export function referenceNumbers(events: Event[]): (number | undefined)[] {
  let made = 0;
  return events.map((event) => {
    if (event.kind === "tlb-lookup") made = 0;
    made += referencesIn(event);
    return referencesIn(event) > 0 ? made : undefined;
  });
}

/** The steps of one family of schemes. */
export type EventsOf<Kind extends SchemeEvent["kind"]> = Extract<SchemeEvent, { kind: Kind }>;
