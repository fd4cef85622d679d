// Linux's report of an abort in an AArch64 kernel.

import { refuse } from "../../../engine/errors.ts";
import type { Conversion, Line } from "../lines.ts";
import { joined, numberAt } from "../lines.ts";
import { aarch64Shape } from "../tables.ts";
import type { ReportedAccess } from "./walk.ts";
import { walkScenario } from "./walk.ts";

export const arm64OopsMark = /\b(swapper|user) pgtable: \d+k pages|Mem abort info|\bESR = 0x/;

const levelNames = ["pgd", "p4d", "pud", "pmd", "pte"];
/** The class, the write bit and the status. The rest describes the instruction. */
const comparedBits = 0xfc00_007fn;
const accessFlagFault = 0b0010n;

export function fromArm64Oops(lines: Line[]): Conversion {
  const text = joined(lines);
  const tagged =
    numberAt(text, /at virtual address ([\da-f]{8,16})/) ??
    numberAt(text, /\[([\da-f]{16})\]/) ??
    refuse("The report does not give the address that faulted.", "Include its line “Unable to handle kernel …”.");
  const isWild = text.includes("between user and kernel address ranges");
  const address = isWild ? tagged : BigInt.asUintN(64, BigInt.asIntN(56, tagged));
  const [, kibibytes, bits] = /pgtable: (4|16|64)k pages, (\d+)-bit VAs/.exec(text) ?? [];
  if (Number(bits) > 48) refuse(`The kernel has addresses of ${bits} bits.`, "Pagewalk models AArch64 with up to 48.");
  const shape = aarch64Shape(10 + Math.log2(Number(kibibytes ?? 4)), Number(bits ?? 48));

  const printed = levelNames.map((name) => numberAt(text, new RegExp(`\\b${name}=([\\da-f]{16})`)));
  // The levels that this kernel folds repeat the root's entry.
  const folded = printed.splice(0, levelNames.length - shape.indexBits.length + 1);
  const entries = [folded.findLast((entry) => entry !== undefined), ...printed].filter((entry) => entry !== undefined);
  if (entries.length === 0 && !isWild)
    refuse("The report has no entries.", "Include the line with pgd=, which follows “pgtable:”.");

  const code = numberAt(text, /\bESR = 0x([\da-f]+)/) ?? numberAt(text, /Oops: ([\da-f]{8,16})\b/);
  const [kind, isWrite] = [Number(BigInt.asUintN(6, (code ?? 0x9600_0000n) >> 26n)), Boolean((code ?? 0n) & 64n)];
  const access: ReportedAccess = {
    op: kind < 0x24 ? "execute" : isWrite ? "write" : "read",
    mode: kind & 1 ? "supervisor" : "user",
    address,
  };
  if (BigInt.asUintN(4, (code ?? 0n) >> 2n) === accessFlagFault) shape.guest.accessedDirty = false;
  // Older kernels print a virtual or a hashed address there, with spaces around the sign.
  const pgdp = numberAt(text, /\bpgdp=(0000[\da-f]{12})/);
  const {
    scenario,
    found,
    assumed = [],
  } = walkScenario({ shape, access, entries, root: pgdp === undefined ? undefined : [pgdp, pgdp] });
  if (!bits)
    assumed.push("The tables’ shape is not printed, so it is taken to be 4 KiB pages and addresses of 48 bits.");
  if (code === undefined) assumed.push("No ESR is printed, so the access is taken for the kernel’s read.");
  if (address !== tagged) assumed.push("The address’s top byte is a tag, which translation ignores.");
  return { scenario, found, assumed, report: { code, mask: comparedBits } };
}
