// Linux's report of a page fault in an x86 kernel.

import { refuse } from "../../../engine/errors.ts";
import type { Conversion, Line } from "../lines.ts";
import { fromHex, joined, numberAt } from "../lines.ts";
import { x86Shape } from "../tables.ts";
import { walkScenario, x86Access, x86Fault } from "./walk.ts";

export const x86OopsMark =
  /BUG: (unable to handle|kernel NULL pointer)|\bPGD [\da-f]+ (P4D|PUD)\b|\*pde = |#PF: |Corrupted page table at|fault,? .*non-canonical address/;

const la57 = 1n << 12n;

export function fromX86Oops(lines: Line[]): Conversion {
  const text = joined(lines);
  const number = (pattern: RegExp): bigint | undefined => numberAt(text, pattern);
  const cr4 = number(/\bCR4: ([\da-f]+)/);
  const wild = number(/non-canonical address 0x([\da-f]+)/);
  const chain = /\bPGD [\da-f]+(?: (?:P4D|PUD|PMD|PTE) [\da-f]+\b)*|(?:\*p(?:dpt|de|te) = [\da-f]+ ?)+/.exec(text)?.[0];
  if (wild !== undefined && !chain) {
    const shape = x86Shape((cr4 ?? 0n) & la57 ? "x86-64-la57" : "x86-64");
    const walk = walkScenario({ shape, access: x86Access(wild), entries: [] });
    return {
      ...walk,
      assumed: ["The kind of access is not printed, so it is taken for a read."],
      report: { claim: "general-protection" },
    };
  }
  const address =
    number(
      /(?:fault for address:|dereference, address:|(?:paging request|dereference|table) at(?: address)?) ([\da-f]{8,16})\b/,
    ) ??
    number(/\bCR2: ([\da-f]{8,16})/) ??
    refuse("The report does not give the address that faulted.", "Include its “BUG:” line, or its CR2.");
  if (!chain)
    refuse("The report has no entries.", "Include the line that starts with PGD, or on 32 bits with *pdpt or *pde.");

  const entries = [...chain.matchAll(/ ([\da-f]+)\b/g)].map(([, digits = ""]) => fromHex(digits));
  // With four levels Linux prints the root's entry twice.
  const hasP4d = chain.includes("P4D");
  const hasFive = cr4 === undefined ? hasP4d && entries[0] !== entries[1] : Boolean(cr4 & la57);
  if (hasP4d && !hasFive) entries.shift();
  const format = chain.startsWith("*pdpt")
    ? "x86-pae"
    : chain.startsWith("*pde")
      ? "x86-32"
      : hasFive
        ? "x86-64-la57"
        : "x86-64";
  const shape = x86Shape(format);
  const cr3 = number(/\bCR3: ([\da-f]+)/);
  const root =
    cr3 === undefined ? undefined : ([cr3, format === "x86-pae" ? cr3 & ~31n : shape.frameIn(cr3)] as [bigint, bigint]);
  const code = number(/error_code\(0x([\da-f]+)\)/) ?? number(/(?:Oops|Bad pagetable): (?:Oops: )?([\da-f]{4})\b/);
  return x86Fault({ shape, entries, root }, address, code);
}
