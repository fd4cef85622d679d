// "Ask about this": a question of one's own, made from the step that is open.

import { hex } from "../course/exercise.ts";
import { currentEvent, stepsOf } from "../draw/attempt.ts";
import { refuse } from "../engine/errors.ts";
import { isTrap } from "../engine/events.ts";
import type { FormatInfo, LaneInfo, Snapshot } from "../engine/generated.ts";
import { editable, filesIn, type JsonObject, listIn, objectIn } from "../engine/json.ts";
import type { Opened } from "../engine/session.ts";
import { describedMachine, programOf } from "../scenario/documents.ts";
import { laneIn } from "../scenario/lane-items.ts";
import { printed } from "../scenario/patch.ts";
import { ownKind } from "./own-question.ts";

/** It draws the frames, and the place within the page. Both leave the story as it is, and change every address. */
export function questionAbout({ overview, snapshot }: Opened): JsonObject {
  const { lane, lanes } = overview;
  const { title, description, stops, expect, workloads, view, $schema, ...document } = editable(overview.document);
  if (filesIn(document).length > 0)
    refuse("A question cannot carry a trace or a memory image.", "Write its accesses into the program.");
  const { operation, iteration } = snapshot.position;
  const program = programOf(overview)
    .slice(0, operation + 1)
    .map(({ say, expect, ...own }): JsonObject => own);
  const asked =
    program.at(-1) ?? refuse("This scenario has no operation to ask about.", "Add an access to its program.");
  const values: JsonObject = document.processes ? { seed: "1 to 1000000" } : {};
  const [first] = snapshot.events;
  if (first?.kind === "access" && asked.address !== undefined && first.bytes === 1) {
    const bytes = 2n ** BigInt(lane.guest.offsetBits);
    const page = BigInt(first.address) & -bytes;
    values.address = `${hex(page)} to ${hex(page + bytes - 1n)}`;
    asked.address = "{address}";
  }
  const schemes = [laneIn(document, lanes, [lane.label, lane.scheme])];
  const place = { operation: operation + 1, ...(iteration > 0 && { iteration: iteration + 1 }) };
  return {
    kind: ownKind,
    // The scenario's own title might give the answer away.
    title: first?.kind === "access" ? "Follow an access" : "Follow the OS",
    text: machineText(lane, describedMachine(overview)),
    values,
    blanks: blanksFor(snapshot).map((blank) => ({ ...blank, ...place })),
    scenario: printed({ ...document, ...(values.seed && { seed: "{seed}" }), schemes, program }),
  };
}

function blanksFor(snapshot: Snapshot): JsonObject[] {
  const event = currentEvent(snapshot);
  const steps = stepsOf(snapshot);
  const { reference } = steps.find(({ phase }) => phase === "current") ?? {};
  const hasFaulted = steps.some((step) => step.phase === "past" && step.event.kind === "fault");
  const counter = (name: string): JsonObject => ({ ask: "counter", counter: name });
  if (event.kind === "entry-read" && reference && !hasFaulted)
    return ["address", "entry"].map((ask) => ({ ask, reference }));
  if (isTrap(event)) return [counter(event.kind === "exit" ? "vmExits" : "signals")];
  if (snapshot.events[0]?.kind !== "access") return [counter(event.kind === "ipi" ? "ipis" : "tableWrites")];
  const faults = snapshot.events.some(({ kind }) => kind === "fault");
  const walks = steps.some((step) => step.reference);
  return [faults ? { ask: "fault" } : walks ? { ask: "address" } : counter("tlbMisses"), counter("references")];
}

function formatText({ name, indexBits, offsetBits, entryBytes }: FormatInfo): string {
  return `${name}, with indices of ${indexBits.join(", ")} bits, an offset of ${offsetBits} bits and entries of ${entryBytes === 1 ? "one byte" : `${entryBytes} bytes`}`;
}

function tlbText(sizes: LaneInfo["caches"]["tlb"], machine: JsonObject): string {
  const parts = sizes.map(([entries, ways], index) => {
    const { serves, pageSizes } = objectIn(listIn(machine.tlb)[index]);
    return [
      `${entries} entries`,
      ways < entries && `in ${ways} ways`,
      { data: "for data", fetch: "for fetches" }[String(serves).toLowerCase()],
      pageSizes && `for pages of ${listIn(pageSizes).join(" and ")}`,
    ]
      .filter(Boolean)
      .join(" ");
  });
  if (parts.length > 1) return `There are ${parts.length} TLBs, the first level first: ${parts.join("; ")}.`;
  return parts.length > 0 ? `The TLB has ${parts[0]}.` : "There is no TLB.";
}

function machineText({ scheme, guest, host, caches }: LaneInfo, machine: JsonObject): string {
  const tables = host
    ? `The scheme is “${scheme}”. The guest’s table is ${formatText(guest)}. The host’s is ${formatText(host)}.`
    : `The page table is ${formatText(guest)}.`;
  const others = [
    caches.walkCache.some(Boolean) && `The walk cache has ${caches.walkCache.join(", ")} entries, from the root down.`,
    caches.nestedWalkCache.some(Boolean) && `The nested walk cache has ${caches.nestedWalkCache.join(", ")}.`,
    caches.nestedTlb && `The nested TLB has ${caches.nestedTlb} entries.`,
  ].filter(Boolean);
  return `${tables}\n${tlbText(caches.tlb, machine)} ${others.join(" ") || "Nothing else is cached."}`;
}
