// Reading and changing a document at a path.

import type { Diagnostic, JsonValue } from "../engine/generated.ts";
import { listIn, objectIn } from "../engine/json.ts";
import { pathText } from "../engine/syntax.ts";

export type Path = (string | number)[];

export function valueAt(document: JsonValue | undefined, path: Path): JsonValue | undefined {
  return path.reduce(
    (value, key) =>
      value && typeof value === "object" && Object.hasOwn(value, key) ? (value as never)[key] : undefined,
    document,
  );
}

/** An object that loses its last key goes too. */
export function withValue(
  holder: JsonValue | undefined,
  [key, ...rest]: Path,
  value: JsonValue | undefined,
): JsonValue | undefined {
  if (key === undefined) return value;
  const inner = withValue(valueAt(holder, [key]), rest, value);
  if (typeof key === "number")
    return listIn(holder).toSpliced(key, 1, ...(inner === undefined && rest.length === 0 ? [] : [inner ?? {}]));
  const { [key]: _, ...others } = objectIn(holder);
  if (inner !== undefined) return { ...objectIn(holder), [key]: inner };
  return Object.keys(others).length > 0 ? others : undefined;
}

export function isWithin(diagnostic: Diagnostic | undefined, path: Path): boolean {
  const own = pathText(path);
  return [".", "["].some((next) => `${diagnostic?.path}.`.startsWith(own + next));
}
