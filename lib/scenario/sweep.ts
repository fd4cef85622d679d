// Varying one key of a scenario.

import { refuse } from "../engine/errors.ts";
import type { JsonValue, LaneOutline, Overview, SchemeInfo } from "../engine/generated.ts";
import { editable, type JsonObject, objectIn } from "../engine/json.ts";
import { laneIn } from "./lane-items.ts";

export type Outline = Pick<Overview, "document" | "lanes">;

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
    "frames",
    "host.frames",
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

/** The scenario with `key` set for every lane or `only` one, and a title that says so. */
export function variedThroughout(
  outline: Outline,
  key: string,
  value: JsonValue,
  schemes: SchemeInfo[],
  only?: string,
): JsonObject {
  const swept = outline.lanes.filter(([label]) => !only || label === only);
  const set = (document: JsonValue, lane: LaneOutline): JsonObject =>
    varied({ ...outline, document }, lane, key, value, schemes, swept);
  const document = objectIn(swept.reduce(set, outline.document));
  return { ...document, title: `${document.title ?? "A sweep"}, at ${key} = ${value}` };
}
