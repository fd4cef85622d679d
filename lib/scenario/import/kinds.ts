// What a file may be taken for, and how to say so.
import type { Base, Dialect, TraceSummary } from "../../engine/generated.ts";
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

export const kindNames = {
  ...dialectNames,
  maps: "a /proc/PID/maps listing",
  ostep: "OSTEP homework",
  vmprint: "xv6’s vmprint",
  scenario: "a scenario",
};

export type Kind = keyof typeof kindNames;

/** What a person says about a file, in place of what it seems to be. */
export interface Corrections {
  as?: Kind;
  columns?: string[];
  base?: Base;
  unit?: string;
  fetches?: boolean;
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
