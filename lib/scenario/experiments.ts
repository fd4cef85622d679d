// What flipping a bit or typing an address adds to the program, and where the timeline goes then.
import type { Event, Overview, Position, Snapshot, Word } from "../engine/generated.ts";
import { type JsonObject, listIn, objectIn } from "../engine/json.ts";
import { pageSizeText } from "../engine/quantities.ts";
import { programOf, withOperations } from "./documents.ts";

export interface Experiment {
  document: JsonObject;
  at: Position;
}

/** An experiment is made on the core that is on stage. */
function onCore(operation: JsonObject, { core }: Snapshot): JsonObject {
  return core > 0 ? { ...operation, core: operation.core ?? core } : operation;
}

/** Runs `operation` next, and goes to its first step. */
export function followedBy(operation: JsonObject, overview: Overview, snapshot: Snapshot): Experiment {
  const index = Math.min(snapshot.position.operation + 1, programOf(overview).length);
  return {
    document: withOperations(overview, index, [onCore(operation, snapshot)]),
    at: { operation: index, iteration: 0, event: 0 },
  };
}

/** An access that the page's rights allow, made by its own process. */
export function walkTo(
  { page: address, rights, process }: { page: string; rights: string | null; process: string | null },
  overview: Overview,
  snapshot: Snapshot,
): Experiment {
  const { position, runningAfter: running } = snapshot;
  const access = {
    op: rights?.startsWith("--x") ? "execute" : "read",
    address,
    ...(rights?.endsWith("-") && { mode: "supervisor" }),
  };
  const isOther = process !== null && running !== null && process !== running;
  const operations = isOther ? [{ op: "switch", process }, access, { op: "switch", process: running }] : [access];
  const index = Math.min(position.operation + 1, programOf(overview).length);
  return {
    document: withOperations(
      overview,
      index,
      operations.map((operation) => onCore(operation, snapshot)),
    ),
    at: { operation: index + Number(isOther), iteration: 0, event: 0 },
  };
}

/**
 * In the middle of a walk, the bit is flipped just before the access, so that this same walk meets it.
 * Once the TLB is filled or software has written a table, it is flipped afterwards.
 */
export function flip(word: Word, bit: number, overview: Overview, snapshot: Snapshot): Experiment {
  const poke = { op: "poke", ...word.poke, flip: bit };
  const { position } = snapshot;
  const past = snapshot.events.slice(0, position.event - snapshot.firstEvent + 1).map(({ kind }) => kind);
  const settled = past.some((kind) => ["tlb-fill", "table-write", "done"].includes(kind));
  if (past[0] !== "access" || settled || position.iteration > 0) return followedBy(poke, overview, snapshot);
  return {
    document: withOperations(overview, position.operation, [onCore(poke, snapshot)]),
    at: { ...position, operation: position.operation + 1 },
  };
}

const mostSwitches = 6;

/** The operations that the stage offers beside accesses. */
export function byHand(
  address: string,
  overview: Overview,
  { runningAfter: process, position }: Snapshot,
): [label: string, operation: JsonObject][] {
  const size = pageSizeText(overview.lane.guest.pageSizes[0] ?? 12);
  const anywhere: [string, JsonObject][] = [
    ["Invalidate this page", { op: "invalidate", address }],
    ["Flush the TLB", { op: "flush" }],
    ["Clear every cache", { op: "clear-caches" }],
    ["Reset the counters", { op: "reset-counters" }],
    ["Tick", { op: "tick" }],
  ];
  const declared = listIn(objectIn(overview.document).processes).map((item) => objectIn(item).name);
  if (declared.length === 0) return anywhere;
  const forked = (operations: JsonObject[]): unknown[] =>
    operations.flatMap(({ op, process }) => (op === "fork" ? [process] : []));
  const others = [...declared, ...forked(programOf(overview).slice(0, position.operation + 1))].filter(
    (name) => name !== process,
  );
  const { cores, vms, hostFrames } = overview.lane;
  const phase = programOf(overview)
    .slice(0, position.operation + 1)
    .findLast(({ op }) => op === "migrate")?.phase;
  const isMigrating = phase === "start" || phase === "round";
  const special: [applies: boolean, label: string, JsonObject][] = [
    [cores > 1, "The same, with no shootdown", { op: "set-entry", address, writable: false }],
    [vms > 1, "Merge equal pages", { op: "merge" }],
    [hostFrames !== null, "Give this page to the balloon", { op: "balloon", address, size }],
    [isMigrating, "Copy another round", { op: "migrate", phase: "round" }],
    [isMigrating, "Finish the migration", { op: "migrate", phase: "finish" }],
  ];
  const children = forked(programOf(overview)).length;
  return [
    ...anywhere,
    ["Make this page read-only", { op: "protect", address, size, permissions: "r" }],
    ...special.flatMap(([applies, ...item]) => (applies ? [item] : [])),
    ["Unmap this page", { op: "unmap", address, size }],
    ["Have the host reclaim it", { op: "reclaim", address }],
    ["Fork", { op: "fork", process: children > 0 ? `child ${children + 1}` : "child" }],
    ...others
      .slice(0, mostSwitches)
      .map((name): [string, JsonObject] => [`Switch to “${name}”`, { op: "switch", process: String(name) }]),
  ];
}

/** The first step at which two runs of one action differ, if `after` has come that far. */
export function firstDifference(before: Snapshot, after: Snapshot): number | undefined {
  const differs = (event: Event, index: number): boolean =>
    JSON.stringify(event) !== JSON.stringify(before.events[index]);
  const index = before.firstEvent === after.firstEvent ? after.events.findIndex(differs) : -1;
  return index >= 0 && after.firstEvent + index <= after.position.event ? after.firstEvent + index : undefined;
}
