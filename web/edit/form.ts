// The document as the forms see it: the present text, even while the core refuses it.
import { createContext, use } from "react";
import type { JsonValue, Position, Problem } from "../engine/generated.ts";
import { type JsonObject, listIn, objectIn } from "../engine/json.ts";
import { pathText } from "./jsonc.ts";
import { type Path, valueAt } from "./shapes.ts";

export interface Form {
  document: JsonObject;
  problem?: Problem;
  /** No value removes the key or the item. The picture goes to `at`. */
  set(path: Path, value: JsonValue | undefined, at?: Position): void;
}

export const FormContext = createContext<Form | undefined>(undefined);

export function useForm(): Form {
  const form = use(FormContext);
  if (!form) throw new Error("A field was drawn outside the Edit drawer.");
  return form;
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

export function isWithin(problem: Problem | undefined, path: Path): boolean {
  const own = pathText(path);
  return [".", "["].some((next) => `${problem?.path}.`.startsWith(own + next));
}
