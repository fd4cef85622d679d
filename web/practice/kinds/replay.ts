// What makers share: the engine's run of a scenario, from which every answer is read.
import type { Event, Snapshot, Stop } from "../../engine/generated.ts";
import type { JsonObject } from "../../engine/json.ts";
import type { EventOf } from "../../narration/walks.ts";
import { last } from "../../walk/moves.ts";
import { type Framer, reach } from "../../walkthrough/frames.ts";
import { hex, type Question } from "../exercise.ts";
import { growthOf } from "../goals.ts";

export interface Replayed {
  snapshot: Snapshot;
  grown(counter: keyof Snapshot["counters"]): number;
  all<Kind extends Event["kind"]>(kind: Kind): EventOf<Kind>[];
  /** Where the access ended, unless it faulted. */
  physical?: number;
  proof(at?: string): Question["proof"];
}

/** The end of one operation, counted from 1; by default the last. */
export async function replay(
  framer: Framer,
  scenario: JsonObject,
  scheme?: string,
  operation = (scenario.program as unknown[]).length,
): Promise<Replayed> {
  const { snapshot } = await reach(framer, { text: JSON.stringify(scenario) }, scheme, {
    action: operation - 1,
    event: last,
  });
  const all: Replayed["all"] = (kind) =>
    snapshot.events.filter((event): event is EventOf<typeof kind> => event.kind === kind);
  const outcome = all("done")[0]?.outcome;
  return {
    snapshot,
    all,
    grown: (counter) => growthOf(snapshot, counter),
    physical: outcome && "physical" in outcome ? Number(outcome.physical) : undefined,
    proof: (at = "end") => ({ scenario, stop: { operation, scheme, at } satisfies Stop }),
  };
}

export function read(address: string | number): JsonObject {
  return { op: "read", address: typeof address === "number" ? hex(address) : address };
}

export function processWith(name: string, start: number, size: string | number, ...more: JsonObject[]): JsonObject {
  return { name, regions: [{ name: "heap", start: hex(start), size, populate: true }, ...more] };
}

export const heapStart = 0x4000_0000;
export const oneProcess = [processWith("app", heapStart, "8MiB")];
/** The last of these meets warm tables and an empty TLB. */
export const coldMiss = [read("heap"), { op: "clear-caches" }, read("heap")];

export function toyFormat(indexBits: number[], offsetBits: number): JsonObject {
  return { indexBits, offsetBits, entryBytes: 1, validBit: 7, frameShift: 0, frameBits: 7 };
}
