// What flipping a bit or typing an address adds to the program, and where the timeline goes then.
import type { Overview, Position, Snapshot, Word } from "../engine/generated.ts";
import type { JsonObject } from "../engine/json.ts";
import { reached, stepsOf } from "../stage/attempt.ts";
import { programOf, withOperations } from "./documents.ts";

export interface Experiment {
  document: JsonObject;
  at: Position;
}

/** Runs `operation` next, and goes to its first step. */
export function followedBy(operation: JsonObject, overview: Overview, { position }: Snapshot): Experiment {
  const index = Math.min(position.operation + 1, programOf(overview).length);
  return { document: withOperations(overview, index, [operation]), at: { operation: index, iteration: 0, event: 0 } };
}

/**
 * In the middle of a walk, the bit is flipped just before the access, so that this same walk meets it.
 * Once the TLB is filled or software has written a table, it is flipped afterwards.
 */
export function flip(word: Word, bit: number, overview: Overview, snapshot: Snapshot): Experiment {
  const poke = { op: "poke", ...word.poke, flip: bit };
  const { position } = snapshot;
  const past = reached(stepsOf(snapshot)).map((step) => step.event.kind);
  const settled = past.some((kind) => ["tlb-fill", "table-write", "done"].includes(kind));
  if (past[0] !== "access" || settled || position.iteration > 0) return followedBy(poke, overview, snapshot);
  return {
    document: withOperations(overview, position.operation, [poke]),
    at: { ...position, operation: position.operation + 1 },
  };
}
