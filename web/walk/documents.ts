// Changes made on the page, as edits to the scenario: an experiment is always a file that can be saved.
import type { JsonValue, Overview } from "../engine/generated.ts";

export type JsonObject = { [key: string]: JsonValue };

function objectIn(value: JsonValue | undefined): JsonObject {
  return value && typeof value === "object" && !Array.isArray(value) ? value : {};
}

export function programOf({ document }: Overview): JsonObject[] {
  const { program } = objectIn(document);
  return Array.isArray(program) ? program.map(objectIn) : [];
}

/** A copy to edit. The expected counters are left out, as they describe the unedited scenario. */
function editable({ document }: Overview): JsonObject {
  const { expect: _, ...rest } = structuredClone(objectIn(document));
  return rest;
}

export function withOperations(overview: Overview, index: number, operations: JsonObject[]): JsonObject {
  return { ...editable(overview), program: programOf(overview).toSpliced(index, 0, ...operations) };
}

/** Makes the open lane an object in `schemes`, adding it if the scenario does not list it. */
function laneIn(document: JsonObject, { lanes, lane }: Overview): JsonObject {
  const items = Array.isArray(document.schemes) ? document.schemes : lanes.map(([, scheme]) => scheme);
  const listed = lanes.findIndex(([label]) => label === lane.label);
  const index = listed < 0 ? items.length : listed;
  const item = { scheme: lane.scheme, ...objectIn(items[index]) };
  document.schemes = items.toSpliced(index, 1, item);
  return item;
}

export function withOption(overview: Overview, key: string, value: JsonValue): JsonObject {
  const document = editable(overview);
  laneIn(document, overview)[key] = value;
  return document;
}

/** Sets a machine key for every lane, and takes away the open lane's own value for it. */
export function withMachineKey(overview: Overview, path: string[], value: JsonValue): JsonObject {
  const document = editable(overview);
  const [parents, key] = [["machine", ...path.slice(0, -1)], path.at(-1) as string];
  const shared = parents.reduce((object, parent) => {
    object[parent] = objectIn(object[parent]);
    return object[parent];
  }, document);
  shared[key] = value;
  delete parents.reduce((object, parent) => objectIn(object[parent]), laneIn(document, overview))[key];
  return document;
}

/** What a person typed, as a number if it is one; otherwise the core says what is wrong with it. */
export function numberOrText(text: string): number | string {
  const number = Number(text.replaceAll("_", ""));
  return text.trim() !== "" && Number.isFinite(number) ? number : text;
}

export function operationLabel({ op, address, process, region, name, times, count, instructions }: JsonObject): string {
  const amount = times ?? count ?? instructions;
  return [op, address ?? process ?? region ?? name, amount && `× ${amount.toLocaleString("en-US")}`]
    .filter((part) => part !== undefined)
    .join(" ");
}
