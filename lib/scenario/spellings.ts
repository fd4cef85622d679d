// Values as they are typed into one line of a form, and back.
import type { JsonValue } from "../engine/generated.ts";
import { listIn, objectIn } from "../engine/json.ts";
import type { Shape } from "./schema.ts";

export interface Spelling {
  show(value: JsonValue | undefined): string;
  /** Text that makes no sense passes through, so that the core says what is wrong with it. */
  read(text: string): JsonValue | undefined;
}

function shown(value: JsonValue | undefined): string {
  return typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "");
}

function number(text: string): JsonValue {
  return /^\d{1,15}(\.\d+)?$/.test(text.trim()) ? Number(text) : text.trim();
}

const arrow = /\s*(?:→|->|=>|:|=)\s*/g;

function parts(text: string): string[] {
  return text
    .replace(arrow, "→")
    .split(/[\s,;[\]]+/)
    .filter(Boolean);
}

export function scalar({ takesNumber }: Shape): Spelling {
  return { show: shown, read: (text) => (text === "" ? undefined : takesNumber ? number(text) : text) };
}

/** "2, 4, 32", or "off". */
export const numbers: Spelling = {
  show: (value) => (Array.isArray(value) ? value.map(shown).join(", ") : value === false ? "off" : shown(value)),
  read: (text) =>
    text.trim() === "" ? undefined : /^\s*(off|none)\s*$/i.test(text) ? text.trim() : parts(text).map(number),
};

/** "0→5, 3→6". */
export const pagePairs: Spelling = {
  show: (value) =>
    Object.entries(objectIn(value))
      .map(([page, frame]) => `${page}→${shown(frame)}`)
      .join(", "),
  read(text) {
    const pairs = parts(text).map((pair) => [pair.replace(/→.*/, ""), number(pair.replace(/^[^→]*→?/, ""))]);
    return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
  },
};

/** "4, 11→7, !3": a page, one with its frame, and one that is not valid. */
export const tlbEntries: Spelling = {
  show: (value) =>
    listIn(value)
      .map((item) => {
        const { page = item, frame, valid } = objectIn(item);
        return `${valid === false ? "!" : ""}${shown(page)}${frame === undefined ? "" : `→${shown(frame)}`}`;
      })
      .join(", "),
  read(text) {
    const entries = parts(text).map((part) => {
      const [page = "", frame] = part.replace(/^!/, "").split("→").map(number);
      const more = { ...(frame !== undefined && { frame }), ...(part.startsWith("!") && { valid: false }) };
      return Object.keys(more).length > 0 ? { page, ...more } : page;
    });
    return entries.length > 0 ? entries : undefined;
  },
};
