// A /proc/PID/maps or smaps listing, as one process.
import { refuse } from "../../engine/errors.ts";
import { counted } from "../../engine/quantities.ts";
import { type Conversion, hex, linesOf, refuseLine } from "./lines.ts";

export const mapsMark = /\b[\da-f]{4,16}-[\da-f]{4,16} [r-][w-][x-][ps] /i;
/** A log or grep may have put something before it. */
const mapping =
  /(?:^|[ :])([\da-f]{1,16})-([\da-f]{1,16}) ([r-][w-][x-])[ps] [\da-f]+ [\da-f]+:[\da-f]+ \d+(?: (.*))?$/i;

/** Anything larger is most likely reserved and not used, so its pages arrive by demand. */
const mostPopulatedBytes = 2n ** 32n;
const mostReads = 100;

export function fromMaps(text: string): Conversion {
  const [regions, uses] = [
    [] as { name: string; start: string; size: string; permissions: string; populate: boolean }[],
    new Map<string, number>(),
  ];
  let [latestEnd, isArm] = [0n, false];
  for (const line of linesOf(text)) {
    const [, from, to, permissions = "", path = ""] = mapping.exec(line.text) ?? [];
    // A prompt or a title, or one of the fields of smaps.
    if (!from && !/^[\da-f]{4,}(-|$)|[\da-f] [r-][w-][x-][ps]( |$)|\b[\da-f]{8,}-[\da-f]{8}/i.test(line.text)) continue;
    if (!from) refuseLine(line, "is not a whole mapping", "It should read: start-end rwxp offset device inode path.");
    const [start, end] = [BigInt(`0x${from}`), BigInt(`0x${to}`)];
    if (end <= start || (start | end) % 4096n !== 0n)
      refuseLine(line, "is not a range of whole pages", "Check its start and its end.");
    if (start < latestEnd)
      refuseLine(line, "starts before the mapping above it ends", "Give the listing of one process, in its own order.");
    [latestEnd, isArm] = [end, isArm || start >> 47n === 1n];

    const stem =
      path
        .replace(/^.*\/|[[\]]/g, "")
        .replace(/[^\p{L}\p{N}._-]+/gu, "-")
        .replace(/^(?=\d)/, "file-") || "anonymous";
    const use = (uses.get(stem) ?? 0) + 1;
    uses.set(stem, use);
    const accessible = permissions !== "---";
    regions.push({
      name: use > 1 ? `${stem} ${use}` : stem,
      start: hex(start),
      size: hex(end - start),
      permissions: accessible ? permissions : "none",
      populate: accessible && end - start <= mostPopulatedBytes,
    });
  }
  if (regions.length === 0) refuse("There is no mapping in it.", "Give what `cat /proc/PID/maps` prints.");
  const program = regions
    .filter(({ permissions }) => permissions.startsWith("r"))
    .slice(0, mostReads)
    .map(({ name }) => ({ op: "read", address: name }));
  // Only AArch64 gives users addresses of 48 bits.
  const machine = isArm && { machine: { guest: { format: "aarch64" }, host: { format: "aarch64-s2" } } };
  return {
    scenario: {
      schemes: ["nested", "native", "shadow", "pvdmt"],
      ...machine,
      processes: [{ name: "app", regions }],
      program,
    },
    found: counted(regions.length, "region"),
  };
}
