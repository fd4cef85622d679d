// What the bits of a fault's code mean on each architecture.
import type { Architecture } from "../engine/generated.ts";

/** A field's lowest bit and width, and what each of its values means. */
export type CodeField = [low: number, width: number, meanings: Record<number, string>];
export type CodeLayout = [name: string, fields: CodeField[]];

const flag = (bit: number, clear: string, set: string): CodeField => [bit, 1, [clear, set]];

const errorCode = [
  flag(0, "an entry was not present", "the entries were present"),
  flag(1, "not a write", "a write"),
  flag(2, "in supervisor mode", "in user mode"),
  flag(3, "no reserved bit was set", "a reserved bit was set"),
  flag(4, "not a fetch", "an instruction fetch"),
];

const nptFault = [
  ...errorCode,
  flag(32, "not the data’s address", "the data’s address"),
  flag(33, "not a guest table’s", "a guest table’s"),
];

const eptViolation = [
  flag(0, "not a read", "a read"),
  flag(1, "not a write", "a write"),
  flag(2, "not a fetch", "an instruction fetch"),
  flag(3, "not readable", "readable"),
  flag(4, "not writable", "writable"),
  flag(5, "not executable", "executable"),
  flag(7, "the gVA is unknown", "the gVA is known"),
  flag(8, "a guest table’s address", "the data’s address"),
];

const faultStatus: CodeField[] = [
  [0, 4, { 5: "translation, section", 7: "translation, page", 13: "permission, section", 15: "permission, page" }],
  [4, 4, Array.from({ length: 16 }, (_, domain) => `domain ${domain}`)],
  flag(11, "not a write", "a write"),
];

const syndrome: CodeField[] = [
  [0, 2, [0, 1, 2, 3].map((level) => `at level ${level}`)],
  [2, 4, { 0: "address size fault", 1: "translation fault", 2: "access flag fault", 3: "permission fault" }],
  flag(6, "not a write", "a write"),
  flag(7, "not for a guest table", "for a guest table"),
  [26, 6, { 32: "fetch, from below", 33: "fetch, by the kernel", 36: "data, from below", 37: "data, by the kernel" }],
];

const cause: CodeField[] = [
  [
    0,
    5,
    {
      12: "instruction page fault",
      13: "load page fault",
      15: "store page fault",
      20: "fetch guest-page fault",
      21: "load guest-page fault",
      23: "store guest-page fault",
    },
  ],
];

/** `nested` is whether the fault is in the host's table. */
export function codeLayout(architecture: Architecture, nested: boolean): CodeLayout {
  switch (architecture) {
    case "ept":
      return ["Exit qualification", eptViolation];
    case "armv7":
      return ["Fault status (FSR)", faultStatus];
    case "aarch64":
      return ["Syndrome (ESR)", syndrome];
    case "risc-v":
      return ["Cause (scause)", cause];
    default:
      return nested ? ["Exit information", nptFault] : ["Error code", errorCode];
  }
}
