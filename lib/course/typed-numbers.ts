// The one number that an answer states, apart from the words and the unit around it.
import type { Question } from "./exercise.ts";

const smallWords =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const tensWords = "twenty thirty forty fifty sixty seventy eighty ninety";
const numberWords = new Map<string, number>([
  ...smallWords.split(" ").map((word, value): [string, number] => [word, value]),
  ...tensWords.split(" ").map((word, before): [string, number] => [word, 20 + 10 * before]),
  ...Object.entries({ none: 0, no: 0, nil: 0, once: 1, twice: 2 }),
]);

/** Below twenty. */
export function numberWord(count: number): string {
  return smallWords.split(" ")[count] ?? String(count);
}

/** In bytes, or in nanoseconds. A course that says KB means 1,024. */
const units: [RegExp, number][] = [
  [/^(b|bytes?|ns|nsecs?|nanoseconds?)\b/, 1],
  [/^(k|ki?b|k(ilo|ibi)?bytes?)\b/, 2 ** 10],
  [/^(m|mi?b|m(ega|ebi)?bytes?)\b/, 2 ** 20],
  [/^(g|gi?b|g(iga|ibi)?bytes?)\b/, 2 ** 30],
  [/^([uμ]s|microseconds?)\b/, 1e3],
  [/^(ms|milliseconds?)\b/, 1e6],
  [/^(s|secs?|seconds?)\b/, 1e9],
];

/** With one of these, the text offers a second number, or a bound, or none. */
const hedge = /\b(or|not|either|between|than|least|most|idea|clue)\b|[<>!]=|≠/;
const changesTheNumber = /\b(hundred|thousand|million|billion|dozen|half|squared|plus|minus|percent|bits?)s?\b/;
const opening =
  /^(?:[~≈≃∼:] ?|(?:about|around|approx(?:imately|\.)?|roughly|ca\.|exactly|just|only|it['’]s|it|is|the|answer|set|tag|index|address|[ghm]?[pv]a)(?![a-z]) ?)+/;
const grouped = /^\d{1,3}(?:[ ,_'’]\d{3})+(?:\.\d+)?$/;
const markedBases: [RegExp, number][] = [
  [/^(?:0x|\$|#)([\da-f]+)$/, 16],
  [/^([\da-f]+)h$/, 16],
  [/^0b([01]+)$/, 2],
];
const bareBases: [RegExp, number][] = [
  [/^([\da-f]+)$/, 16],
  [/^(\d+)(?:\.0+)?$/, 10],
  [/^([01]+)(?:(?<=..)b)?$/, 2],
];

/** Without its quotation marks, its full stop or a last aside, such as "(not counting the data)". */
function withoutAside(text: string): string {
  return text.replace(/^["'“‘`*([]+|["'”’`*.!,;]+$/g, "").replace(/(?<=\w) \((?!or\b)[^()]*\)$/, "");
}

/** Without the working before it, as in "5 × 5 − 1 = 24". */
function resultIn(text: string): string {
  return text
    .replace(/^.*[=≈] ?|^[a-z ]+: ?|[)\]]$/g, "")
    .replace(opening, "")
    .trim();
}

function integersIn(text: string, bases: [RegExp, number][]): number[] {
  const digits = text.replace(/[ _'’`]|,(?=\w{3})/g, "").replace(/^0×/, "0x");
  return bases
    .map(([pattern, base]) => Number.parseInt(pattern.exec(digits)?.[1] ?? "", base))
    .filter(Number.isSafeInteger);
}

/** A comma may set off thousands or decimals, so "1,484" has two readings. */
function decimalsIn(digits: string): number[] {
  return [grouped.test(digits) ? digits.replace(/[^\d.]/g, "") : "", digits.replace(",", ".")]
    .filter((spelling) => /^\d*\.?\d+(e[+-]?\d+)?$/.test(spelling))
    .map(Number);
}

/** "twenty-four exits" as "24 exits". */
function withDigits(text: string): string {
  return text.replace(/^([a-z]+)([ -]([a-z]+))?/, (all, first: string, rest = "", second = "") => {
    const [tens, ones = 0] = [numberWords.get(first), numberWords.get(second)];
    if (tens === undefined) return all;
    return tens >= 20 && ones > 0 && ones < 10 ? `${tens + ones}` : `${tens}${rest}`;
  });
}

function quantitiesIn(text: string, { unit }: Question): number[] {
  const [, digits = "", words = ""] =
    /^([\d.,_'’ ]*\d(?:e[+-]?\d+)?) ?(\p{L}[\p{L} /.-]*)?$/u.exec(
      withDigits(text).replace(/( per | ?\/ ?)(1[, ]?000|1?k|thousand)\b/, " each"),
    ) ?? [];
  if (changesTheNumber.test(words) || /^x/.test(words) || words.split(" ").some((word) => numberWords.has(word)))
    return [];
  const asked = unit === "KiB" ? 2 ** 10 : 1;
  const given = units.find(([pattern]) => pattern.test(words))?.[1] ?? asked;
  return decimalsIn(digits).map((number) => (number * given) / asked);
}

/** `text` is in lower case, with single spaces. An address without 0x may be meant in any base. */
export function numbersIn(text: string, question: Question): number[] {
  const statement = withoutAside(text);
  if (hedge.test(statement)) return [];
  const result = resultIn(statement);
  const digits = result.replace(/( (?=[a-z]*[g-z])[a-z]{2,})+$/, "");
  if (question.type === "address") return integersIn(digits, [...markedBases, ...bareBases]);
  const marked = integersIn(digits, markedBases);
  if (marked.length > 0) return marked;
  const bits = question.isBitField ? integersIn(digits, bareBases.slice(-1)) : [];
  return [...quantitiesIn(result, question), ...bits];
}
