import type { JsonValue } from "../engine/generated.ts";
import { type JsonObject, listIn, objectIn } from "../engine/json.ts";
import { treeOf } from "../engine/syntax.ts";
import { fingerprint, patched } from "./patch.ts";
import type { Source } from "./source.ts";

export function labelsIn({ schemes }: JsonObject): string[] {
  return listIn(schemes).map((item) =>
    String(typeof item === "string" ? item : (objectIn(item).label ?? objectIn(item).scheme)),
  );
}

/** Expected counters follow a lane that is renamed, and go with one that is removed. */
function expectAfter(before: JsonObject, after: JsonObject): JsonObject {
  const [old, now] = [before, after].map((document) => labelsIn(document).map((label) => label.toLowerCase())) as [
    string[],
    string[],
  ];
  const entries = Object.entries(objectIn(after.expect)).flatMap(([label, counters]) => {
    if (now.length === 0 || now.includes(label.toLowerCase())) return [[label, counters]];
    const successor = old.length === now.length && labelsIn(after)[old.indexOf(label.toLowerCase())];
    return successor && !old.includes(successor.toLowerCase()) ? [[successor, counters]] : [];
  });
  return Object.fromEntries(entries);
}

/** Stops stay with their operations when the program changes, and go with one that is removed. */
function stopsAfter(before: JsonObject, after: JsonObject): JsonValue[] {
  const [old, now] = [before, after].map(({ program }) => listIn(program).map(fingerprint)) as [string[], string[]];
  const numberNow = (index: number): number | undefined => {
    if (old.length === now.length && (now[index] === old[index] || !now.includes(old[index] ?? ""))) return index + 1;
    // Equal operations are told apart by their order.
    const [earlier, places] = [
      old.slice(0, index),
      now.flatMap((print, place) => (print === old[index] ? [place + 1] : [])),
    ];
    return places[earlier.filter((print) => print === old[index]).length] ?? places.at(-1);
  };
  return listIn(after.stops).flatMap((stop) => {
    const { operation = 1, example } = objectIn(stop);
    if (example || !(Number(operation) <= old.length)) return [stop];
    const number = numberNow(Number(operation) - 1);
    return number === undefined ? [] : [number === Number(operation) ? stop : { ...objectIn(stop), operation: number }];
  });
}

/** The text of `source`, changed to say `document`. An example's own checks do not describe what is made of it. */
export function revised({ text, shipped }: Source, document: JsonObject): string {
  const before = objectIn(treeOf(text)?.value);
  const { expect, ...rest } = document;
  const isOwn = expect !== undefined && !(shipped && fingerprint(expect) === fingerprint(before.expect ?? null));
  if (Array.isArray(rest.stops)) rest.stops = stopsAfter(before, document);
  // An example's path to the schema leads nowhere from another folder.
  if (shipped) delete rest.$schema;
  return patched(text, isOwn ? { ...rest, expect: expectAfter(before, document) } : rest);
}
