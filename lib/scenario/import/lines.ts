import stripAnsi from "strip-ansi";
import { refuse } from "../../engine/errors.ts";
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
}

/**
 * Those that are not blank, trimmed. Text from a web page has other spaces than the plain one, a terminal's has colour
 * codes, and mail, forums and spreadsheets quote it.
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
