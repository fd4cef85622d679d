// What makers share: the engine's run of a scenario, from which every answer is read.

import type { EventName, EventOf } from "../../engine/events.ts";
import { isNamed } from "../../engine/events.ts";
import type { Snapshot, Stop } from "../../engine/generated.ts";
import type { JsonObject } from "../../engine/json.ts";
import { last } from "../../engine/place.ts";
import { reach, type Snapshots } from "../../slides/slide-data.ts";
import type { Proof } from "../exercise.ts";
import { hex } from "../exercise.ts";
import { growthOf } from "../goals.ts";

export interface Replayed {
  snapshot: Snapshot;
  grown(counter: keyof Snapshot["counters"]): number;
  all<Name extends EventName>(name: Name): EventOf<Name>[];
  /** Where the access ended, unless it faulted. */
  physical?: number;
  proof(at?: string): Proof;
}

/** The end of one operation, counted from 1; by default the last. */
export async function replay(
  snapshots: Snapshots,
  scenario: JsonObject,
  scheme?: string,
  operation = (scenario.program as unknown[]).length,
): Promise<Replayed> {
  const { snapshot } = await reach(snapshots, { text: JSON.stringify(scenario) }, scheme, {
    action: operation - 1,
    event: last,
  });
  const all: Replayed["all"] = (name) => snapshot.events.filter((event) => isNamed(event, name));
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
