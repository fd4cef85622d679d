// Answers as people type them.
import type { Blank, Value } from "./exercise.ts";

const marked: [RegExp, number][] = [
  [/^(?:0x|\$|#)([\da-f]+)$/, 16],
  [/^([\da-f]+)h$/, 16],
  [/^0b([01]+)$/, 2],
];

/** Every way to read it, the likeliest first. An address without 0x may be meant in any base. */
export function readingsOf(typed: string, { type, choices }: Blank): Value[] {
  const text = typed.slice(0, 200).normalize("NFKC").trim().toLowerCase();
  if (type === "choice") return choices?.filter((choice) => choice.toLowerCase() === text) ?? [];
  if (type === "letters") {
    const letters = text
      .replace(/hit/g, "h")
      .replace(/miss/g, "m")
      .replace(/[\s,;.-]/g, "");
    return /^[hm]+$/.test(letters) ? [letters.toUpperCase()] : [];
  }
  // What surrounds a number: "hPA = 0x1bd.", "24 references".
  const number = text.replace(/^([ghm]?[pv]a)?\s*[=:]?\s*|\.$/g, "").replace(/(?:\s+[a-z]*[g-z][a-z]+|ns)+$/, "");
  if (type === "decimal") {
    const spellings = [number.replace(/,(?=\d{3}\b)|[\s_]/g, ""), number.replace(",", ".")];
    return spellings.filter((spelling) => /^\d*\.?\d+(e-?\d+)?$/.test(spelling)).map(Number);
  }
  const digits = number.replace(/[\s_,'’`]/g, "").replace(/^0×/, "0x");
  const plain: [RegExp, number][] = [
    [type === "address" ? /^([\da-f]+)$/ : /^$/, 16],
    [/^(\d+)(?:\.0+)?$/, 10],
    [type === "address" ? /^([01]+)$/ : /^([01]{4,})$/, 2],
  ];
  return [...marked, ...plain]
    .map(([pattern, base]) => Number.parseInt(pattern.exec(digits)?.[1] ?? "", base))
    .filter((value) => Number.isSafeInteger(value));
}
