// Changes that take along whatever refers to the thing changed: stops, expectations and names.

import type { JsonValue, LaneOutline } from "../engine/generated.ts";
import type { JsonObject } from "../engine/json.ts";
import { listIn, objectIn } from "../engine/json.ts";
import { laneItems } from "./lane-items.ts";
import type { Path } from "./paths.ts";
import { withValue } from "./paths.ts";
import { withUsesRenamed } from "./renaming.ts";
import type { Source } from "./source.ts";

/** An example's own checks do not describe what is made of it, and its path to the schema leads nowhere from another folder. */
export function asOwn({ shipped }: Source, document: JsonObject): JsonObject {
  const { expect: _, $schema: __, ...own } = document;
  return shipped ? own : document;
}

/** Sets the value at `path`. `lanes` are those that the document has before. */
export function revised(
  document: JsonObject,
  lanes: LaneOutline[],
  path: Path,
  value: JsonValue | undefined,
): JsonObject {
  if (path.join() === "program" && Array.isArray(value)) return withProgram(document, value);
  if (path.join() === "schemes" && Array.isArray(value)) return withSchemes(document, lanes, value);
  return objectIn(
    withValue(typeof value === "string" ? withUsesRenamed(document, path, value) : document, path, value),
  );
}

function withStops(document: JsonObject, change: (stop: JsonObject) => JsonObject): JsonObject {
  const own = (stop: JsonValue): JsonValue => (objectIn(stop) !== stop || stop.example ? stop : change(stop));
  return Array.isArray(document.stops) ? { ...document, stops: document.stops.map(own) } : document;
}

/**
 * `program` holds the very objects that the document's does, so each stop can follow its own operation, and not an
 * equal one. A stop whose operation has gone is kept, at operation 0.
 */
export function withProgram(document: JsonObject, program: JsonValue[]): JsonObject {
  const followed = withStops(document, (stop) => {
    const before = Number(stop.operation ?? 1);
    const own = listIn(document.program)[before - 1];
    const operation = own === undefined ? before : program.indexOf(own) + 1;
    return operation === before ? stop : { ...stop, operation };
  });
  return { ...followed, program };
}

export function labelsIn({ schemes }: JsonObject): string[] {
  return listIn(schemes).map((item) =>
    String(typeof item === "string" ? item : (objectIn(item).label ?? objectIn(item).scheme)),
  );
}

/** Stops and expected counters stay with their lanes when those are moved, relabelled or removed. */
export function withSchemes(document: JsonObject, lanes: LaneOutline[], schemes: JsonValue[]): JsonObject {
  const items = laneItems(document, lanes);
  const [before, after] = [labelsIn({ schemes: items }), labelsIn({ schemes })];
  const has = (labels: string[], label: string): boolean => labels.some((other) => isSame(other, label));
  const [gone = -1, ...others] = before.flatMap((label, index) => (has(after, label) ? [] : index));
  const [old = "", label = ""] = [before[gone], after[gone]];
  const isReplaced = gone >= 0 && others.length === 0 && before.length === after.length;
  // The core refuses two lanes with one label, and that text is only on its way to another.
  if (isReplaced && has(before, label)) return { ...document, schemes };

  const expected = Object.entries(objectIn(document.expect)).flatMap(([key, counters]) =>
    isReplaced && isSame(key, old)
      ? [[label, counters]]
      : has(before, key) && !has(after, key)
        ? []
        : [[key, counters]],
  );
  const changed = {
    ...document,
    schemes,
    ...(document.expect !== undefined && { expect: Object.fromEntries(expected) }),
  };
  const schemeOf = (item: JsonValue | undefined): string => String(objectIn(item).scheme ?? item);
  if (isReplaced && schemeOf(items[gone]) !== schemeOf(schemes[gone])) return changed;
  if (isReplaced) return withStops(changed, (stop) => relabelled(stop, old, label));
  const [first] = before;
  if (first === undefined || first === after[0]) return changed;
  return withStops(changed, (stop) => (stop.scheme || stop.compare ? stop : { ...stop, scheme: first }));
}

function isSame(label: JsonValue | undefined, other: string): boolean {
  return typeof label === "string" && label.toLowerCase() === other.toLowerCase();
}

function relabelled(stop: JsonObject, old: string, label: string): JsonObject {
  const keys = ["scheme", "beside"].filter((key) => isSame(stop[key], old));
  const { goal } = objectIn(stop.try);
  const inGoal = (condition: JsonValue): string =>
    String(condition).replace(/(?<=^\s*|[<>=]\s*)[^<>=\s][^<>=]*(?=\.\w+)/g, (owner) =>
      isSame(owner, old) ? label : owner,
    );
  return {
    ...stop,
    ...Object.fromEntries(keys.map((key) => [key, label])),
    ...(Array.isArray(goal) && { try: { ...objectIn(stop.try), goal: goal.map(inGoal) } }),
  };
}
