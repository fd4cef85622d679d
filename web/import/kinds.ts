// What a file may be taken for, and how to say so.
import type { Base, Dialect, TraceSummary } from "../engine/generated.ts";
import { bytesText, counted, countText } from "../narration/notation.ts";

export const dialectNames: Record<Dialect, string> = {
  lackey: "a Valgrind lackey trace",
  dinero: "a Dinero trace",
  pin: "a Pin trace",
  dynamorio: "a DynamoRIO view",
  "address-kind": "a trace of address and kind",
  "kind-address": "a trace of kind and address",
  list: "a list of numbers",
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
  base?: Base;
  unit?: string;
  fetches?: boolean;
}

export function describeTrace({
  dialect,
  base,
  baseIsGuess,
  unit,
  accesses,
  fetchesLeftOut,
  skippedLines,
  firstSkipped,
}: TraceSummary): string {
  const inBase = base ? `, ${baseIsGuess ? "guessed to be " : "in "}${base === "hex" ? "hexadecimal" : base}` : "";
  const counting = unit > 1 ? `, as pages of ${bytesText(unit)}` : dialect === "list" ? ", as byte addresses" : "";
  const fetches = fetchesLeftOut > 0 ? `; ${counted(fetchesLeftOut, "fetch", "fetches")} left out` : "";
  const skipped =
    firstSkipped === null
      ? ""
      : `; ${counted(skippedLines, "other line")} skipped, from line ${countText(firstSkipped)}`;
  return `${dialectNames[dialect]}${inBase}${counting}: ${counted(accesses, "access", "accesses")}${fetches}${skipped}`;
}
