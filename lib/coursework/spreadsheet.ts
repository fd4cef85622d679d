import { csvOf } from "../engine/results.ts";

/** Each cell is kept to one line, where a spreadsheet finds no second start for a formula. */
export function spreadsheetOf(rows: Record<string, string | number>[], name: string): File {
  const onOneLine = (cell: string | number): string | number =>
    typeof cell === "number" ? cell : cell.replace(/[\p{Cc}\u2028\u2029]+/gu, " ").trim();
  const cleaned = rows.map((row) =>
    Object.fromEntries(Object.entries(row).map(([key, cell]) => [key, onOneLine(cell)])),
  );
  return new File(["\ufeff", csvOf(cleaned)], name);
}
