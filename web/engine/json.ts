import type { JsonValue, LaneOutline } from "./generated.ts";

export type JsonObject = { [key: string]: JsonValue };

export function objectIn(value: JsonValue | undefined): JsonObject {
  return value && typeof value === "object" && !Array.isArray(value) ? value : {};
}

/** What a person typed, as a number if it is one; otherwise the core says what is wrong with it. */
export function numberOrText(text: string): number | string {
  const number = Number(text.replaceAll("_", ""));
  return text.trim() !== "" && Number.isFinite(number) ? number : text;
}

/** A copy to edit. The expected counters are left out, as they describe the unedited scenario. */
export function editable(document: JsonValue): JsonObject {
  const { expect: _, ...rest } = structuredClone(objectIn(document));
  return rest;
}

/** The items of `schemes`, which a scenario may leave to the default. */
export function laneItems(document: JsonObject, lanes: LaneOutline[]): JsonValue[] {
  return Array.isArray(document.schemes) ? document.schemes : lanes.map(([, scheme]) => scheme);
}

/** Makes a lane an object in `schemes`, adding it if the scenario's `lanes` do not include it. */
export function laneIn(document: JsonObject, lanes: LaneOutline[], [label, scheme]: [string, string]): JsonObject {
  const items = laneItems(document, lanes);
  const listed = lanes.findIndex(([other]) => other === label);
  const index = listed < 0 ? items.length : listed;
  const item = { scheme, ...objectIn(items[index]) };
  document.schemes = items.toSpliced(index, 1, item);
  return item;
}
