import { bytesText } from "../lib/engine/quantities.ts";
import { jsonOf } from "../lib/engine/results.ts";
import { columns, print } from "./output.ts";
import { runFile } from "./scenario-file.ts";

/** Prints the running address space as it is after the program. */
export async function map(file: string, { json, scheme }: { json?: boolean; scheme?: string }): Promise<void> {
  const [result] = (await runFile(file, { lanes: scheme ? [scheme] : [], first: true, mappings: true })) ?? [];
  const mappings = result?.mappings;
  if (!mappings) return;
  if (json) return void process.stdout.write(jsonOf({ mappings }));
  const rows = mappings.map(({ start, size, pageSize, permissions }) => [
    start,
    bytesText(Number(size)),
    bytesText(Number(pageSize)),
    permissions,
  ]);
  await print(columns([["start", "size", "page size", "permissions"], ...rows]));
}
