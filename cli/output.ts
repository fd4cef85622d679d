import { once } from "node:events";
import type { Diagnostic } from "../lib/engine/generated.ts";

export const Status = { fine: 0, expectationFailed: 1, badInput: 2 } as const;

/** Keeps the worst status so far. */
export function failWith(status: number): void {
  process.exitCode = Math.max(Number(process.exitCode ?? 0), status);
}

/** Shows control characters rather than obeying them, since a scenario's text may hold any. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/** Waits for a slow reader, so that a long explanation does not pile up in memory. */
export async function print(lines: string[], stream: NodeJS.WriteStream = process.stdout): Promise<void> {
  if (!stream.write(lines.map((line) => `${printable(line)}\n`).join(""))) await once(stream, "drain");
}

/** In the form that editors and terminals turn into a link. */
export function report(file: string, severity: "error" | "warning", diagnostic: Diagnostic): Promise<void> {
  const place = diagnostic.line === null ? file : `${file}:${diagnostic.line}:${diagnostic.column}`;
  const path = diagnostic.path && `${diagnostic.path}: `;
  return print([`${place}: ${severity}: ${path}${diagnostic.message}`, `  ${diagnostic.hint}`], process.stderr);
}

/** The first column is set left, and the others right. */
export function columns(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number): string => cell[column === 0 ? "padEnd" : "padStart"](widths[column] ?? 0);
  return rows.map((row) => row.map(pad).join("  "));
}
