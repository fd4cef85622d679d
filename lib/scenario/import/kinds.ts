// What a file may be taken for, and how to say so.
import type { Base, Dialect, Policy, TraceSummary } from "../../engine/generated.ts";
import { bytesText, counted, countText } from "../../engine/quantities.ts";

export const dialectNames: Record<Dialect, string> = {
  lackey: "a Valgrind lackey trace",
  dinero: "a Dinero trace",
  pin: "a Pin trace",
  dynamorio: "a DynamoRIO view",
  gem5: "gem5’s packet trace",
  "address-kind": "a trace of address and kind",
  "kind-address": "a trace of kind and address",
  list: "a list of numbers",
  columns: "a trace in columns",
  "reference-string": "a reference string",
};

const textNames = {
  maps: "a /proc/PID/maps listing",
  "gdb-mappings": "gdb’s list of mappings",
  pmap: "pmap’s list of mappings",
  ostep: "OSTEP homework",
  "ostep-replacement": "OSTEP’s replacement homework",
  vmprint: "xv6’s vmprint",
  "x86-oops": "an x86 kernel’s oops",
  "arm64-oops": "an arm64 kernel’s oops",
  xen: "Xen’s page-table walk",
  "kvm-ept": "KVM’s EPT entries",
  "windbg-pte": "WinDbg’s !pte",
  "windbg-vtop": "WinDbg’s !vtop",
  "info-tlb": "QEMU’s info tlb",
  "info-mem": "QEMU’s info mem",
  "hex-dump": "a hex dump of tables",
  registers: "a machine’s registers",
};

export const kindNames = { ...dialectNames, ...textNames, image: "a memory image", scenario: "a scenario" };

export type Kind = keyof typeof kindNames;
export type TextKind = keyof typeof textNames;

/** What a file was taken to be. */
export interface Findings {
  /** None for a trace, whose dialect the core tells. */
  kind?: Kind;
  found?: string;
  /** Sentences on what was assumed, and for a report on why it faults. */
  notes?: string[];
  /** It is about one access, whose fault is the step to show. */
  isReport?: boolean;
  /** For an image: the root that was taken, and then the others that are known. */
  roots?: { value: string; label: string }[];
}

/** What a person says about a file, in place of what it seems to be. */
export interface Corrections {
  as?: Kind;
  columns?: string[];
  base?: Base;
  unit?: string;
  fetches?: boolean;
  frames?: number;
  replacement?: Policy;
  /** For an image or a hex dump. */
  format?: string;
  root?: string;
  /** For an image: where raw memory starts, the text of its registers, and whether to search all of it for roots. */
  start?: string;
  registers?: string;
  allRoots?: boolean;
}

export function columnsIn(text: string): string[] {
  return text.trim().split(text.includes(",") ? /\s*,\s*/ : /\s+/);
}

/** Such numbers are as often pages as addresses. */
export function isBareNumbers({ dialect, columns }: TraceSummary): boolean {
  return dialect === "reference-string" || (columns.length > 0 && !columns.includes("kind"));
}

/** Whether something was guessed or left out that its scenario does not say. */
export function needsTelling(trace: TraceSummary): boolean {
  return (
    trace.baseIsGuess || trace.columnsAreGuess || trace.skippedLines + trace.passedOver > 0 || trace.accesses === 0
  );
}

export function describeTrace(trace: TraceSummary): string {
  const { dialect, columns, base, baseIsGuess, unit, accesses, fetchesLeftOut, skippedLines, firstSkipped } = trace;
  const inColumns =
    dialect === "columns" || columns.length > 2
      ? ` (${trace.columnsAreGuess ? "guessed: " : ""}${columns.join(", ")})`
      : "";
  const inBase = base ? `, ${baseIsGuess ? "guessed to be " : "in "}${base === "hex" ? "hexadecimal" : base}` : "";
  const counting = unit > 1 ? `, as pages of ${bytesText(unit)}` : isBareNumbers(trace) ? ", as byte addresses" : "";
  const fetches = fetchesLeftOut > 0 ? `; ${counted(fetchesLeftOut, "fetch", "fetches")} left out` : "";
  const passed = trace.passedOver > 0 ? `; ${counted(trace.passedOver, "record")} of other kinds passed over` : "";
  const skipped =
    firstSkipped === null
      ? ""
      : `; ${counted(skippedLines, "other line")} skipped, from line ${countText(firstSkipped)}`;
  return `${dialectNames[dialect]}${inColumns}${inBase}${counting}: ${counted(accesses, "access", "accesses")}${fetches}${passed}${skipped}`;
}
