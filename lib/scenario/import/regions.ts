// A list of mappings, from whichever tool, as one process.

import { refuse } from "../../engine/errors.ts";
import type { JsonObject } from "../../engine/json.ts";
import { counted } from "../../engine/quantities.ts";
import type { Conversion, Line } from "./lines.ts";
import { hex, refuseLine } from "./lines.ts";

export interface ListedMapping {
  line: Line;
  start: bigint;
  end: bigint;
  /** Such as "r-x". */
  permissions: string;
  path?: string;
  isKernels?: boolean;
}

/** Anything larger is most likely reserved and not used, so its pages arrive by demand. */
const mostPopulatedBytes = 2n ** 32n;
const mostReads = 100;

function guestFor(mappings: ListedMapping[]): JsonObject | undefined {
  const widest = Math.max(
    ...new Set(
      mappings
        .map(({ start }) => BigInt.asIntN(64, start))
        .map((start) => (start < 0n ? ~start : start).toString(2).length),
    ),
  );
  // Only AArch64 gives users addresses of just 48 bits.
  if (widest === 48) return { guest: { format: "aarch64" }, host: { format: "aarch64-s2" } };
  return widest > 48 ? { guest: { format: "x86-64-la57" } } : undefined;
}

export function processOf(mappings: ListedMapping[], hint: string): Conversion {
  if (mappings.length === 0) refuse("There is no mapping in it.", hint);
  const uses = new Map<string, number>();
  const regions = mappings.map(({ line, start, end, permissions, path = "", isKernels }, index) => {
    if (end <= start || (start | end) % 4096n !== 0n)
      refuseLine(line, "is not a range of whole pages", "Check its start and its end.");
    if (start < (mappings[index - 1]?.end ?? 0n))
      refuseLine(line, "starts before the mapping above it ends", "Give the listing of one process, in its own order.");
    const stem =
      path
        .replace(/^.*\/|\[ ?| ?\]/g, "")
        .replace(/[^\p{L}\p{N}._-]+/gu, "-")
        .replace(/^(?=\d)/, "file-") || "anonymous";
    const use = (uses.get(stem) ?? 0) + 1;
    uses.set(stem, use);
    const accessible = permissions !== "---";
    return {
      name: use > 1 ? `${stem} ${use}` : stem,
      start: hex(start),
      size: hex(end - start),
      permissions: accessible ? permissions : "none",
      populate: accessible && end - start <= mostPopulatedBytes,
      ...(isKernels && { user: false }),
    };
  });
  const program = regions
    .filter(({ permissions }) => permissions.startsWith("r"))
    .slice(0, mostReads)
    .map(({ name, user }) => ({ op: "read", address: name, ...(user === false && { mode: "supervisor" }) }));
  const machine = guestFor(mappings);
  return {
    scenario: {
      schemes: ["nested", "native", "shadow", "pvdmt"],
      ...(machine && { machine }),
      processes: [{ name: "app", regions }],
      program,
    },
    found: counted(regions.length, "region"),
  };
}

/** The lines that `row` matches. One that only `resembles` a row was cut or changed, and is refused. */
export function rowsOf(lines: Line[], row: RegExp, resembles: RegExp, form: string): [Line, string[]][] {
  return lines.flatMap((line): [Line, string[]][] => {
    const match = row.exec(line.text);
    if (!match && resembles.test(line.text)) refuseLine(line, "is not a whole mapping", `It should read: ${form}.`);
    return match ? [[line, match.slice(1)]] : [];
  });
}
