// Adding, copying, renaming and removing lanes. Each gives the new scenario, and the lane to open in it.

import type { JsonValue, Overview } from "../engine/generated.ts";
import { freshName } from "../engine/ids.ts";
import { editable, type JsonObject, listIn } from "../engine/json.ts";
import { laneIn, laneItems } from "./lane-items.ts";
import { withSchemes } from "./revise.ts";

export type Rewrite = [document: JsonObject, lane?: string];

function freshLabel({ lanes }: Overview, wanted: string): string {
  const taken = lanes.map(([label]) => label);
  return freshName(wanted, taken, (number) => `${wanted.replace(/ \d+$/, "")} ${number}`);
}

function withItems(overview: Overview, change: (items: JsonValue[]) => JsonValue[]): JsonObject {
  const document = editable(overview.document);
  return withSchemes(document, overview.lanes, change(laneItems(document, overview.lanes)));
}

export function added(overview: Overview, scheme: string): Rewrite {
  const label = freshLabel(overview, scheme);
  return [withItems(overview, (items) => [...items, label === scheme ? scheme : { scheme, label }]), label];
}

export function removed(overview: Overview, label: string): Rewrite {
  return [withItems(overview, (items) => items.filter((_, index) => overview.lanes[index]?.[0] !== label))];
}

export function renamed(overview: Overview, label: string): Rewrite {
  const document = editable(overview.document);
  laneIn(document, overview.lanes, [overview.lane.label, overview.lane.scheme]).label = label;
  return [withItems(overview, () => listIn(document.schemes)), label];
}

export function copied(overview: Overview): Rewrite {
  const { label: original, scheme } = overview.lane;
  const [label, item] = [
    freshLabel(overview, original),
    laneIn(editable(overview.document), overview.lanes, [original, scheme]),
  ];
  const after = overview.lanes.findIndex(([other]) => other === original) + 1;
  return [withItems(overview, (items) => items.toSpliced(after, 0, { ...item, label })), label];
}
