// Results as files, the same from the page and from the command.
import Papa from "papaparse";
import type { Report } from "./generated.ts";

export type Result = Omit<Report, "mismatches">;

export interface SweepPoint {
  value: string | number;
  results: Result[];
  /** The same under each further seed. */
  repeats?: Result[][];
}

/** A cell that a spreadsheet would take for a formula stays text. Papa's own pattern misses one with a line break. */
export function csvOf(rows: Record<string, string | number>[] | (string | number)[][]): string {
  return `${Papa.unparse<unknown>(rows, { escapeFormulae: /^[=+\-@\t\r]/, newline: "\n" })}\n`;
}

export function resultRows(results: Result[]): Record<string, string | number>[] {
  return results.map(({ label, scheme, counters }) => ({ label, scheme, ...counters }));
}

export function sweepRows(key: string, points: SweepPoint[]): Record<string, string | number>[] {
  return points.flatMap(({ value, results, repeats }) =>
    [results, ...(repeats ?? [])].flatMap((lanes, before) =>
      resultRows(lanes).map((row) => ({ key, value, ...(repeats && { repeat: before + 1 }), ...row })),
    ),
  );
}

export function jsonOf(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
