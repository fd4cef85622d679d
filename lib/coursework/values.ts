// The values that are drawn for each student, and how they get into a question.

import { hex } from "../course/exercise.ts";
import type { Random } from "../course/random.ts";
import type { JsonValue } from "../engine/generated.ts";
import { objectIn } from "../engine/json.ts";

export type Draw = (random: Random) => string;
export type Drawn = Map<string, string>;

const integer = "(0x[\\da-f_]+|\\d[\\d_]*)";
const range = new RegExp(
  `^(?:from\\s+)?${integer}\\s*(?:to|\\.\\.|[-–])\\s*${integer}(?:[\\s,]+(?:step|by)\\s+${integer})?$`,
  "i",
);
/** `${name}` belongs to a script. */
const placeholder = /(?<!\$)\{([A-Za-z]\w*)\}/g;

/** `given` is a list, or text such as "4, 8, 16" or "0 to 0xff8 step 8". */
export function drawOf(given: JsonValue, wrong: (message: string, hint: string) => never): Draw {
  const hint = 'Write a range such as "0 to 0xff8 step 8", or a list such as "4, 8, 16".';
  const text = String(given).trim();
  const [, ...bounds] = (typeof given === "string" && range.exec(text)) || [];
  if (bounds.length === 0) {
    const items = (Array.isArray(given) ? given.map(String) : text.split(/\s*,\s*/)).filter(Boolean);
    const isBrokenRange = items.some((item) => /\s(to|step|by)(\s|$)|\.\./i.test(item));
    return items.length === 0 || isBrokenRange || objectIn(given) === given
      ? wrong("This is neither a range nor a list.", hint)
      : (random) => random.pick(items);
  }
  const [from = 0n, to = 0n, step = 1n] = bounds.filter(Boolean).map((bound) => BigInt(bound.replaceAll("_", "")));
  if (to < from || step === 0n) wrong("This range is empty.", hint);
  const count = (to - from) / step + 1n;
  if (count > 2n ** 48n) wrong("This range has more than 2^48 values, which is the limit.", "Give it a step.");
  return (random) => {
    const value = from + step * BigInt(random.below(Number(count)));
    return /0x/i.test(text) ? hex(value) : String(value);
  };
}

export function namesIn(text: string): string[] {
  return [...text.matchAll(placeholder)].map(([, name = ""]) => name);
}

export function filledText(text: string, drawn: Drawn): string {
  return text.replace(placeholder, (whole, name) => drawn.get(name) ?? whole);
}

/** A text that is only a value's name becomes a number if that value is one. */
export function filled(value: JsonValue, drawn: Drawn): JsonValue {
  if (Array.isArray(value)) return value.map((item) => filled(item, drawn));
  if (objectIn(value) === value)
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [filledText(key, drawn), filled(inner ?? null, drawn)]),
    );
  if (typeof value !== "string") return value;
  const text = filledText(value, drawn);
  return text !== value && /^\{\w+\}$/.test(value) && /^\d{1,15}(\.\d+)?$/.test(text) ? Number(text) : text;
}
