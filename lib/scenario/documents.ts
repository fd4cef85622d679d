// Changes made on the page, as edits to the scenario: an experiment is always a file that can be saved.

import type { JsonValue, Overview } from "../engine/generated.ts";
import { editable, type JsonObject, objectIn } from "../engine/json.ts";
import { laneIn } from "./lane-items.ts";
import { withProgram } from "./revise.ts";

/** The open lane's, with its preset written out. */
export function describedMachine({ lanes, lane, document }: Overview): JsonObject {
  return objectIn(lanes.find(([label]) => label === lane.label)?.[2] ?? objectIn(document).machine);
}

export function programOf({ document }: Overview): JsonObject[] {
  const { program } = objectIn(document);
  return Array.isArray(program) ? program.map(objectIn) : [];
}

export function withOperations(overview: Overview, index: number, operations: JsonObject[]): JsonObject {
  return withProgram(objectIn(overview.document), programOf(overview).toSpliced(index, 0, ...operations));
}

function openLane(document: JsonObject, { lanes, lane }: Overview): JsonObject {
  return laneIn(document, lanes, [lane.label, lane.scheme]);
}

export function withOption(overview: Overview, key: string, value: JsonValue): JsonObject {
  const document = editable(overview.document);
  openLane(document, overview)[key] = value;
  return document;
}

/** The object that holds the last key of `path` in the `machine` of `owner`, made if need be. */
function holderIn(owner: JsonObject, path: string[]): JsonObject {
  return ["machine", ...path.slice(0, -1)].reduce((object, parent) => {
    object[parent] = objectIn(object[parent]);
    return object[parent];
  }, owner);
}

/** Sets a machine key for every lane, and takes away the open lane's own value for it. */
export function withMachineKey(overview: Overview, path: string[], value: JsonValue): JsonObject {
  const [document, key] = [editable(overview.document), path.at(-1) as string];
  holderIn(document, path)[key] = value;
  delete ["machine", ...path.slice(0, -1)].reduce(
    (object, parent) => objectIn(object[parent]),
    openLane(document, overview),
  )[key];
  return document;
}

export function withOwnMachineKey(overview: Overview, path: string[], value: JsonValue): JsonObject {
  const document = editable(overview.document);
  holderIn(openLane(document, overview), path)[path.at(-1) as string] = value;
  return document;
}

export function operationLabel({
  op,
  pattern,
  file,
  address,
  process,
  region,
  name,
  times,
  count,
  instructions,
  phase,
  core,
}: JsonObject): string {
  const amount = times ?? count ?? instructions;
  return [
    pattern ?? op,
    file ?? address ?? process ?? region ?? name ?? phase,
    amount && `× ${amount.toLocaleString("en-US")}`,
    core === undefined ? core : `on ${core}`,
  ]
    .filter((part) => part !== undefined)
    .join(" ");
}
