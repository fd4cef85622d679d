// A process's mappings, as /proc/PID/maps, smaps, gdb and pmap list them.

import type { Conversion, Line } from "./lines.ts";
import { fromHex } from "./lines.ts";
import { processOf, rowsOf } from "./regions.ts";

export const mapsMark = /\b[\da-f]{4,16}-[\da-f]{4,16} [r-][w-][x-][ps] /i;
export const gdbMark = /^Start Addr End Addr|^Mapped address spaces|^(0x[\da-f]+ ){4}[r-][w-][x-][ps]( |$)/;
export const pmapMark = /^Address Kbytes|^[\da-f]{8,16} \d+K?( \d+ \d+)? [r-][w-][x-][s-][R-]( |$)/;

export function fromMaps(lines: Line[]): Conversion {
  const rows = rowsOf(
    lines,
    // A log or grep may have put something before it.
    /(?:^|[ :])([\da-f]{1,16})-([\da-f]{1,16}) ([r-][w-][x-])[ps] [\da-f]+ [\da-f]+:[\da-f]+ \d+(?: (.*))?$/i,
    /^[\da-f]{4,}(-|$)|[\da-f] [r-][w-][x-][ps]( |$)|\b[\da-f]{8,}-[\da-f]{8}/i,
    "start-end rwxp offset device inode path",
  );
  const mappings = rows.map(([line, [from = "", to = "", permissions = "", path]]) => ({
    line,
    start: fromHex(from),
    end: fromHex(to),
    permissions,
    path,
  }));
  return processOf(mappings, "Give what `cat /proc/PID/maps` prints.");
}

export function fromGdb(lines: Line[]): Conversion {
  const hasPermissions = lines.some(({ text }) => / Perms\b|^(0x\w+ ){4}[r-][w-][x-][ps]/.test(text));
  const row = new RegExp(
    `^0x([\\da-f]{1,16}) 0x([\\da-f]{1,16}) 0x[\\da-f]+ (?:0x[\\da-f]+|0)${hasPermissions ? " ([r-][w-][x-])[ps]" : "()"}(?: (.*))?$`,
    "i",
  );
  const mappings = rowsOf(lines, row, /^0x[\da-f]*( 0|$)/i, "start end size offset permissions file").map(
    ([line, [from = "", to = "", permissions, path]]) => ({
      line,
      start: fromHex(from),
      end: fromHex(to),
      permissions: permissions || "rwx",
      path,
    }),
  );
  return {
    ...processOf(mappings, "Give what `info proc mappings` prints."),
    assumed: hasPermissions ? [] : ["This gdb prints no permissions, so every region allows everything."],
  };
}

export function fromPmap(lines: Line[]): Conversion {
  const row =
    /^([\da-f]{8,16}) (\d+)K?(?: [\d-]+ [\d-]+)? ([r-][w-][x-])[s-][R-](?: [\da-f]{16} [\da-f]+:[\da-f]+)?(?: (.*))?$/i;
  const mappings = rowsOf(lines, row, /^[\da-f]{8,16}( |$)/i, "address size mode name").map(
    ([line, [from = "", size = "", permissions = "", path]]) => ({
      line,
      start: fromHex(from),
      end: fromHex(from) + BigInt(size) * 1024n,
      permissions,
      path,
    }),
  );
  return processOf(mappings, "Give what `pmap PID` prints.");
}
