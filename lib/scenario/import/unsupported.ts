// Text that people bring and that is not imported. It is known by its look, so that it is neither misread as a trace
// nor refused for a false cause.
import { refuse } from "../../engine/errors.ts";
import type { Line } from "./lines.ts";

const givePaging =
  "Its paging-linear-translate.py, paging-multilevel-translate.py and paging-policy.py can be imported.";

/** A line that gives it away, what it is, and what to do. */
const marks: [RegExp, string, string][] = [
  [
    /^(Base-and-Bounds register|Segment register information|Segment [01] (base|limit)|VA \d+: 0x\w+ \(decimal)/i,
    "OSTEP’s homework on segmentation or base and bounds, and Pagewalk models only paging",
    givePaging,
  ],
  [
    /unable to handle kernel|\bpgd=[\da-f]{8}|\bOops(:| \[)/i,
    "a kernel’s crash report, but not one of a page fault on x86 or arm64 with its entries",
    "Give the whole report, from its first line on. For another architecture, enter the entries under Edit and Memory.",
  ],
  [/kd> !(pte|vtop)/, "a WinDbg command without its output", "Give what it prints too."],
];

/** An address, perhaps GDB's name for it, and groups of digits that are all as wide. */
const dumpRow =
  /^(?:0x)?([\da-f][\da-f`]{3,16}|[\da-f]+(?=:))(?: <[^>]*>)?(:?)((?: (?:0x)?(?:[\da-f`]{2})+`?[\da-f]?\b)+)/i;

function isHexDump({ text }: Line, next?: Line): boolean {
  const [, address = "", colon, rest = ""] = dumpRow.exec(text) ?? [];
  const groups = rest.replace(/0x|`/gi, "").trim().split(" ");
  const width = groups[0]?.length ?? 0;
  const bytes = (groups.filter(({ length }) => length === width).length * width) / 2;
  if (bytes < 4 || groups.length < 2) return false;
  const following = dumpRow.exec(next?.text ?? "")?.[1];
  if (!following) return bytes >= 8 && (Boolean(colon) || (address.length > 5 && width <= 4));
  const step = (prefix: string): bigint =>
    BigInt(prefix + following.replaceAll("`", "")) - BigInt(prefix + address.replaceAll("`", ""));
  // Plain od counts in octal.
  return step("0x") === BigInt(bytes) || (/^[0-7]+$/.test(address + following) && step("0o") === 16n);
}

export function refuseUnsupported(lines: Line[]): void {
  for (const [mark, what, hint] of marks) {
    const line = lines.find(({ text }) => mark.test(text));
    if (line) refuse(`This is ${what}.`, hint, line.number);
  }
  const rows = lines.filter(({ text }) => dumpRow.test(text));
  const dumped = rows.filter((row, index) => isHexDump(row, rows[index + 1]));
  if (dumped[0] && dumped.length * 2 >= rows.length)
    refuse(
      "This is a hex dump, which names no table format, root or access.",
      "Dump tables as words, with gdb’s x/gx or QEMU’s xp/gx. Or paste it under Edit and Memory, and give those there.",
      dumped[0].number,
    );
  const argument = lines.find(({ text }) => /^ARG \w+/.test(text));
  if (argument) refuse("This is OSTEP homework, but none that gives a page table.", givePaging, argument.number);
}
