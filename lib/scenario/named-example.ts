import { closest } from "fastest-levenshtein";
import { refuse } from "../engine/errors.ts";
import { exampleSource, examples } from "./examples.ts";
import type { Source } from "./source.ts";

/** For a name that a person wrote. */
export function namedExample(name: string): Promise<Source> {
  const [ids, shown] = [examples.map(({ id }) => id), name.slice(0, 60)];
  if (!ids.includes(name)) refuse(`There is no example “${shown}”.`, `Did you mean “${closest(shown, ids)}”?`);
  return exampleSource(name);
}
