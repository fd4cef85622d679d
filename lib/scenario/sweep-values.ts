// The values of a sweep, as people type them.
import { refuse } from "../engine/errors.ts";

const mostValues = 64;

/** What a value amounts to, or NaN if it is a word. */
export function magnitudeOf(value: string): number {
  const [, digits = "", unit = ""] = /^(.*?)(?:([KMGT])i?B?)?$/i.exec(value.replaceAll("_", "")) ?? [];
  return (digits ? Number(digits) : Number.NaN) * 1024 ** (unit ? "KMGT".indexOf(unit.toUpperCase()) + 1 : 0);
}

/** Words have no order, so a list with one stays as it is. */
export function inOrder<Item>(items: Item[], textOf: (item: Item) => string): Item[] {
  const magnitude = (item: Item): number => magnitudeOf(textOf(item));
  return items.map(magnitude).some(Number.isNaN) ? items : items.toSorted((a, b) => magnitude(a) - magnitude(b));
}

/** Values are parted by commas, semicolons or spaces, but a size keeps its unit. */
export function valuesIn(text: string): string[] {
  const groups = text
    .replace(/\s+(?=[KMGT]i?B?\b)/gi, "")
    .split(/,?[\s;]+/)
    .filter(Boolean);
  const listed = groups.flatMap((group) => group.split(",")).filter(Boolean);
  const isGrouped = (group: string): boolean => /^[1-9]\d{0,2}(,\d{3})+$/.test(group);
  const mayBeThousands =
    groups.length > 1 && groups.some(isGrouped) && groups.every((group) => isGrouped(group) || !group.includes(","));
  const thousands = groups.map((group) => group.replaceAll(",", ""));
  const isPlausible = (values: string[]): boolean =>
    !values.some(isPadded) && inOrder([...new Set(values)], String).join() === values.join();
  const values = mayBeThousands && !isPlausible(listed) ? thousands : listed;
  if (
    values.some(isPadded) ||
    (mayBeThousands && isPlausible(listed) === isPlausible(thousands) && !listed.some(isPadded))
  )
    refuse(
      "A comma parts values, so it is unclear whether this one parts thousands.",
      "Write 1500 or 1_500, or a space after each comma.",
    );
  if (values.length === 0 || values.length > mostValues)
    refuse(`A sweep has 1 to ${mostValues} values, and this has ${values.length}.`, "Write them as 16, 64, 256.");
  return [...new Set(values)];
}

function isPadded(value: string): boolean {
  return /^0\d\d$/.test(value);
}

export function suggestedValues(key: string): string {
  if (key.endsWith("pageSize")) return "4KiB, 2MiB, 1GiB";
  if (key.startsWith("caches") && key.endsWith("size")) return "44KiB, 176KiB, 704KiB, 2816KiB";
  if (key.endsWith("size")) return "1MiB, 16MiB, 256MiB, 4GiB";
  if (key.endsWith("entries")) return "48, 192, 768, 3072";
  if (key.endsWith("frames")) return "1, 2, 3, 4, 6, 8, 12, 16";
  if (key === "interval") return "1000, 10000, 100000";
  return key.startsWith("costs") ? "1, 10, 100, 1000, 10000" : "1, 2, 4";
}
