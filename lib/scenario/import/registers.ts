// Root registers, as QEMU's `info registers` and gdb's print them.

import { refuse } from "../../engine/errors.ts";
import type { JsonObject } from "../../engine/json.ts";
import type { Line } from "./lines.ts";
import { hex, joined, numberAt } from "./lines.ts";
import { aarch64Shape } from "./tables.ts";

export interface Registers {
  /** What they say of `machine.guest`. */
  guest?: JsonObject;
  guestRoot?: bigint;
  kernelRoot?: bigint;
  pc?: bigint;
  sp?: bigint;
}

export const registersMark =
  /\bCR0=[\da-f]{8} CR2=|^(cr3|satp|TTBR[01]_EL1|TCR_EL1) ?[=: ] ?(0x)?[\da-f]+\b|\bPC=[\da-f]{16} X00=/i;

/** Of the first CPU that has paging on. */
export function registersIn(lines: Line[]): Registers {
  const cpus = joined(lines)
    .split(/\bCPU#\d+/)
    .map(cpuIn);
  return cpus.find(({ guestRoot, kernelRoot }) => guestRoot ?? kernelRoot) ?? cpus.find(({ pc }) => pc) ?? {};
}

function cpuIn(text: string): Registers {
  const named = (names: string): bigint | undefined =>
    numberAt(text, new RegExp(`(?:^|[ /])(?:${names}) ?[=: ] ?((?:0x)?[\\da-f]{1,16})\\b`, "i"));
  const places = { pc: named("[RE]IP|pc"), sp: named("[RE]SP|sp") };
  const [cr3, satp] = [named("CR3"), named("satp")];
  if (cr3 !== undefined) {
    const [cr0, cr4, efer] = [named("CR0"), named("CR4"), named("EFER")];
    if (cr0 !== undefined && cr0 >> 31n === 0n) return places;
    const isLong = efer === undefined || Boolean(efer & 0x400n);
    const format = isLong
      ? (cr4 ?? 0n) & 0x1000n
        ? "x86-64-la57"
        : "x86-64"
      : (cr4 ?? 0n) & 0x20n
        ? "x86-pae"
        : "x86-32";
    return { ...places, guestRoot: cr3, guest: cr4 === undefined ? undefined : { format } };
  }
  if (satp) {
    const format = satp >> 32n ? { 8: "sv39", 9: "sv48", 10: "sv57" }[Number(satp >> 60n)] : "sv32";
    return { ...places, guestRoot: satp, guest: format ? { format } : undefined };
  }
  const [guestRoot, kernelRoot, tcr] = [named("TTBR0(?:_EL1)?"), named("TTBR1(?:_EL1)?"), named("TCR(?:_EL1)?")];
  // With EPD1 set, hardware makes no walk from TTBR1.
  const hasUpperHalf = Boolean(kernelRoot) && ((tcr ?? 0n) & (1n << 23n)) === 0n;
  return {
    ...places,
    guestRoot,
    kernelRoot: hasUpperHalf ? kernelRoot : undefined,
    guest: tcr === undefined ? undefined : guestBy(tcr, hasUpperHalf),
  };
}

function guestBy(tcr: bigint, hasUpperHalf: boolean): JsonObject {
  const field = (low: number, width: number): number => Number(BigInt.asUintN(width, tcr >> BigInt(low)));
  // The two halves number their granules differently.
  const [lower, upper] = [
    [[12, 16, 14][field(14, 2)], 64 - field(0, 6)],
    [[undefined, 14, 12, 16][field(30, 2)], 64 - field(16, 6)],
  ];
  const [offsetBits, addressBits = 0] = lower;
  if (!offsetBits || addressBits > 48 || addressBits < 30 || (hasUpperHalf && lower.join() !== upper.join()))
    refuse(
      `TCR ${hex(tcr)} gives the tables a shape that Pagewalk lacks.`,
      "It models addresses of 30 to 48 bits, with one width and one granule for both halves.",
    );
  return { ...aarch64Shape(offsetBits, addressBits).guest, ...(field(39, 1) === 0 && { accessedDirty: false }) };
}
