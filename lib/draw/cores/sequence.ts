// An action's steps, each on the core that takes it.
import type { CoresView, CoreView, Event, Snapshot, TlbEntry } from "../../engine/generated.ts";
import { shortened } from "../../engine/quantities.ts";
import { pageNameText } from "../../text/memory.ts";
import type { Notation } from "../../text/notation.ts";
import { exitNames, faultNames } from "../../text/terms.ts";
import type { ToneName } from "../palette.ts";
import type { TextTable } from "../scene.ts";

/** One row of the diagram: a box on a core, or an arrow from it. */
export interface SequenceRow {
  core: number;
  to?: number;
  text: string;
  tone: ToneName;
  dashed?: boolean;
  /** The numbers of its first and its last step. Steps that repeat share a row. */
  first: number;
  last: number;
  repeats: number;
}

type Drawn = Pick<SequenceRow, "text" | "tone"> & Partial<SequenceRow>;

function drawn(event: Event): Drawn | undefined {
  if ("facts" in event) return event.step === "tea-registers" ? { text: "load registers", tone: "tag" } : undefined;
  switch (event.kind) {
    case "call":
      return { text: event.op, tone: "plain" };
    case "access":
      return { text: event.access, tone: "plain" };
    case "tlb-lookup":
      return { text: event.verdict.is === "miss" ? "TLB miss, walk" : "TLB hit", tone: "guest" };
    case "table-write":
      return { text: "write an entry", tone: event.by === "guest" ? "guest" : "host" };
    case "invalidate":
      return { text: event.scope.startsWith("page") ? "invalidate" : "flush the TLB", tone: "guest" };
    case "frames-moved":
      return { text: "flush the VM", tone: "host" };
    case "root-switch":
      return { text: "load the root", tone: "guest" };
    case "exit":
      return { text: `exit: ${exitNames[event.reason]}`, tone: "fault" };
    case "fault":
      return { text: faultNames[event.fault], tone: "fault" };
    case "done":
      return "fault" in event.outcome ? { text: "refused", tone: "fault" } : { text: "done", tone: "plain" };
    case "ipi":
      return {
        sent: { core: event.from, to: event.to, text: "IPI", tone: "shadow" } as const,
        received: { text: "interrupted", tone: "shadow" } as const,
        acknowledged: { core: event.to, to: event.from, text: "done", tone: "shadow", dashed: true } as const,
        deferred: { core: event.to, text: "no IPI: flush later", tone: "muted" } as const,
      }[event.stage.is];
    default:
      return undefined;
  }
}

export function sequenceOf({ events, firstEvent }: Snapshot, origin: number): SequenceRow[] {
  const rows: SequenceRow[] = [];
  let working = origin;
  for (const [index, event] of events.entries()) {
    if (event.kind === "ipi") working = event.stage.is === "received" ? event.to : event.from;
    const [own, number] = [drawn(event), firstEvent + index];
    if (!own) continue;
    const row = { core: working, first: number, last: number, repeats: 1, ...own };
    // An exit and what it traps take turns, so a repeat may lie one row back.
    const same = rows
      .slice(-2)
      .find(({ core, text, to }) => to === undefined && row.to === undefined && core === row.core && text === row.text);
    if (same && (same === rows.at(-1) || [same, rows.at(-1)].some((one) => one?.tone === "fault")))
      Object.assign(same, { last: number, repeats: same.repeats + 1 });
    else rows.push(row);
  }
  return rows;
}

export function coreTask({ process, vm }: CoreView, hasVms: boolean, letters = 12): string {
  return process === null ? "idle" : `${shortened(process, letters)}${hasVms ? ` in ${shortened(vm, 7)}` : ""}`;
}

export function entryName({ name, page, process }: TlbEntry, { process: running }: CoreView, say: Notation): string {
  return `${process && process !== running ? `${shortened(process, 5)}: ` : ""}${name ? pageNameText(name, say, 7) : say.number(page)}`;
}

export function coresText({ cores }: CoresView, hasVms: boolean, say: Notation): TextTable {
  return {
    title: "The cores",
    columns: ["core", "runs", "registers", "its TLB holds"],
    rows: cores.map((core) => [
      String(core.number),
      coreTask(core, hasVms, 40),
      core.process === null ? "" : core.roots.map(([name, value]) => `${name} ${say.number(value)}`).join(", "),
      (core.tlb?.slots ?? [])
        .flatMap(({ entry }) =>
          entry ? `${entryName(entry, core, say)} ${entry.rights.slice(0, 3)}${entry.stale ? ", stale" : ""}` : [],
        )
        .join("; "),
    ]),
  };
}
