import stripAnsi from "strip-ansi";
import { refuse } from "../../engine/errors.ts";
import type { Fault } from "../../engine/generated.ts";
import type { JsonObject } from "../../engine/json.ts";
import { shortened } from "../../engine/quantities.ts";

export interface Line {
  text: string;
  /** From 1. */
  number: number;
}

/** A scenario made from some text, and a few words on what that held. */
export interface Conversion {
  scenario: JsonObject;
  found: string;
  /** Each a sentence on something that the text does not say. */
  assumed?: string[];
  /** For a report of a fault: the code that it prints, if any, and which bits of that can be compared. */
  report?: { code?: bigint; mask?: bigint; claim?: Fault["fault"] };
}

/** What syslog, journalctl, dmesg and Xen's console put before a line. */
const logPrefix =
  /^(?:(?:[A-Z][a-z]{2} \d{1,2} |\d{4}-\d\d-\d\d[T ])\d\d:\d\d:\d\d\S* (?:\S+ )?\S+: |<\d>|\[ ?\d+\.\d+\](?:\[ ?[TC]\d+\])? ?|\[[\w :-]*\d\d:\d\d:\d\d[\w .]*\] ?|\(XEN\) ?)+/;

/**
 * Those that are not blank, trimmed. Text from a web page has other spaces than the plain one, a terminal's has colour
 * codes, mail, forums and spreadsheets quote it, and logs put a time before it.
 */
export function linesOf(text: string): Line[] {
  return stripAnsi(text)
    .split(/\r\n?|[\n\u2028\u2029]/)
    .flatMap((line, index) => {
      const spaced = line.replace(/\p{Cf}/gu, "").replace(/\s+/g, " ");
      const plain = spaced
        .replace(/^[> ]+/, "")
        .trim()
        .replace(/^(["`])(.*)\1$/, "$2")
        .replace(logPrefix, "")
        .trim();
      return plain ? [{ text: plain, number: index + 1 }] : [];
    });
}

export function refuseLine({ text, number }: Line, fault: string, hint: string): never {
  return refuse(`"${shortened(text, 60)}" ${fault}.`, hint, number);
}

export function hex(value: bigint | number): string {
  return `0x${value.toString(16)}`;
}

/** Hexadecimal digits, with or without 0x, and with WinDbg's backtick or without. */
export function fromHex(digits: string): bigint {
  return BigInt(`0x${digits.replace(/^0x|[`_]/gi, "")}`);
}

/** All the lines as one, since mail wraps long ones anywhere. */
export function joined(lines: Line[]): string {
  return lines.map(({ text }) => text).join(" ");
}

/** The number that the first group of `pattern` finds. */
export function numberAt(text: string, pattern: RegExp): bigint | undefined {
  const digits = pattern.exec(text)?.[1];
  return digits ? fromHex(digits) : undefined;
}

/** As a person types it. */
export function addressIn(text: string): bigint {
  if (!/^\s*(0x)?[\da-f_`]{1,19}\s*$/i.test(text) || !/[\da-f]/i.test(text.replace(/0x/i, "")))
    refuse(`“${shortened(text, 40)}” is not an address.`, "Write it in hexadecimal, such as 0x80000000.");
  return fromHex(text.trim());
}
