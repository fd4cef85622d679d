import type { JsonObject } from "../engine/json.ts";
import type { Path } from "../scenario/paths.ts";

/** Refuses a template, at a path within the part that is being read. */
export type Wrong = (path: Path, message: string, hint: string) => never;

export function checkKeys(object: JsonObject, known: string[], wrong: Wrong): void {
  for (const key of Object.keys(object))
    if (!known.includes(key)) wrong([key], `There is no key "${key}".`, `Use: ${known.join(", ")}.`);
}
