import type { JsonValue, LaneOutline } from "../engine/generated.ts";
import type { JsonObject } from "../engine/json.ts";
import { objectIn } from "../engine/json.ts";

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
