// Varying one key of a scenario, and finding where that changes which scheme is ahead.

import { refuse } from "../engine/errors.ts";
import type { JsonValue, LaneOutline, Overview, SchemeInfo } from "../engine/generated.ts";
import { editable, type JsonObject, objectIn } from "../engine/json.ts";
import { laneIn } from "./lanes.ts";

const mostValues = 64;

export type Outline = Pick<Overview, "document" | "lanes">;

/** Values are parted by commas or spaces, but a size keeps its unit. */
export function valuesIn(text: string): string[] {
  const values = text
    .replace(/\s+(?=[KMGT]i?B?\b)/gi, "")
    .split(/[\s,;]+/)
    .filter(Boolean);
  if (values.some((value) => /^0\d\d$/.test(value)))
    refuse("A comma parts values, so it cannot also part thousands.", "Write 1000 or 1_000.");
  if (values.length === 0 || values.length > mostValues)
    refuse(`A sweep has 1 to ${mostValues} values, and this has ${values.length}.`, "Write them as 16, 64, 256.");
  return [...new Set(values)];
}

function optionsOf(scheme: string, schemes: SchemeInfo[]): SchemeInfo["settings"] {
  return schemes.find(({ name }) => name === scheme)?.settings ?? [];
}

function numbersIn(value: JsonValue, path: string): string[] {
  if (typeof value === "number" || /\.(size|pageSize)$/.test(path)) return [path];
  if (Array.isArray(value)) return value.flatMap((item, index) => numbersIn(item, `${path}[${index}]`));
  return Object.entries(objectIn(value)).flatMap(([key, item]) => numbersIn(item, path ? `${path}.${key}` : key));
}

/** Those worth offering. Any other that a scenario may have works too. */
export function keysOf({ lanes }: Outline, schemes: SchemeInfo[], prices: string[]): string[] {
  const options = lanes.flatMap(([, scheme]) =>
    optionsOf(scheme, schemes).flatMap(({ key, range }) => (range ? [key] : [])),
  );
  const usual = [
    "nestedTlb.entries",
    "guest.pageSize",
    "host.pageSize",
    "interval",
    "processes[0].regions[0].size",
    "seed",
  ];
  return [
    ...new Set([
      ...lanes.flatMap(([, , machine]) => numbersIn(machine, "")),
      ...options,
      ...usual,
      ...prices.map((key) => `costs.${key}`),
    ]),
  ];
}

/** The scenario with `key` set for one lane. An option that only the schemes of other `swept` lanes have leaves it as it is. */
export function varied(
  outline: Outline,
  lane: LaneOutline,
  key: string,
  value: JsonValue,
  schemes: SchemeInfo[],
  swept = outline.lanes,
): JsonObject {
  const [{ expect: _, ...document }, [label, scheme, machine]] = [editable(outline.document), lane];
  const path = key
    .replace(/^\s*machine\./, "")
    .split(/[\s.[\]]+/)
    .filter(Boolean);
  const [top = ""] = path;
  const hasOption = (scheme: string): boolean => optionsOf(scheme, schemes).some((option) => option.key === key.trim());
  if (!top || path.some((part) => part in Object.prototype))
    refuse(`"${key}" is not a key.`, "Name one such as tlb[0].entries.");
  if (["processes", "program", "seed"].includes(top)) return objectIn(withValue(document, path, value, key));
  const item = laneIn(document, outline.lanes, [label, scheme]);
  if (hasOption(scheme)) item[top] = value;
  else if (!swept.some(([, other]) => hasOption(other))) {
    // Lists are not merged, so the lane gets the whole of this key from its preset.
    item.machine = { ...objectIn(item.machine), [top]: withValue(objectIn(machine)[top], path.slice(1), value, key) };
  }
  return document;
}

function withValue(old: JsonValue | undefined, [part, ...rest]: string[], value: JsonValue, key: string): JsonValue {
  if (part === undefined) return value;
  if (Array.isArray(old) || /^\d+$/.test(part)) {
    const [list, index] = [Array.isArray(old) ? old : [], Number(part)];
    if (Number.isNaN(index) && list.length === 1) return [withValue(list[0], [part, ...rest], value, key)];
    if (!(index < list.length)) {
      const hint =
        list.length === 0
          ? "Set the whole list in the scenario first."
          : `Give an index from [0] to [${list.length - 1}].`;
      refuse(`"${key}" names no item of its list.`, hint);
    }
    return list.with(index, withValue(list[index], rest, value, key));
  }
  const object = objectIn(old);
  const staysFullyAssociative = part === "entries" && object.ways !== undefined && object.ways === object.entries;
  return {
    ...object,
    [part]: withValue(object[part], rest, value, key),
    ...(staysFullyAssociative && { ways: value }),
  };
}

/** Between two values, `ahead` has come to count less than `behind`. */
export interface Flip {
  from: string;
  to: string;
  ahead: string;
  behind: string;
}

/** Each series has a count for each value, where its run gave one. Ties in between are passed over. */
export function flipsIn(values: string[], series: { label: string; counts: (number | undefined)[] }[]): Flip[] {
  const flips = series.flatMap((one, position) =>
    series.slice(position + 1).flatMap((other) => {
      const leads = values.flatMap((value, index) => {
        const lead = Math.sign((other.counts[index] ?? Number.NaN) - (one.counts[index] ?? Number.NaN));
        return lead ? [{ value, lead }] : [];
      });
      return leads.flatMap(({ value: to, lead }, index) => {
        const [before, [ahead, behind]] = [leads[index - 1], lead > 0 ? [one, other] : [other, one]];
        return before && before.lead !== lead
          ? [{ from: before.value, to, ahead: ahead.label, behind: behind.label }]
          : [];
      });
    }),
  );
  return flips.sort((a, b) => values.indexOf(a.to) - values.indexOf(b.to));
}

export function flipText({ from, to, ahead, behind }: Flip): string {
  return `Between ${from} and ${to}, ${ahead} drops below ${behind}.`;
}

export function suggestedValues(key: string): string {
  if (key.endsWith("pageSize")) return "4KiB, 2MiB, 1GiB";
  if (key.startsWith("caches") && key.endsWith("size")) return "44KiB, 176KiB, 704KiB, 2816KiB";
  if (key.endsWith("size")) return "1MiB, 16MiB, 256MiB, 4GiB";
  if (key.endsWith("entries")) return "48, 192, 768, 3072";
  if (key === "interval") return "1000, 10000, 100000";
  return key.startsWith("costs") ? "1, 10, 100, 1000, 10000" : "1, 2, 4";
}
