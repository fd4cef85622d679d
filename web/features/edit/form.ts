// The document as the forms see it: the present text, even while the core refuses it.
import { createContext, use } from "react";
import type { Diagnostic, JsonValue, Position } from "../../../lib/engine/generated.ts";
import type { JsonObject } from "../../../lib/engine/json.ts";
import type { Path } from "../../../lib/scenario/paths.ts";

export interface Form {
  document: JsonObject;
  diagnostic?: Diagnostic;
  /** No value removes the key or the item. The picture goes to `at`. A form that writes a whole list names the `field` in it that changed. */
  set(path: Path, value: JsonValue | undefined, at?: Position, field?: Path): void;
  /** By their index, the stops that cannot be shown. */
  brokenStops: Map<number, Diagnostic>;
}

export const FormContext = createContext<Form | undefined>(undefined);

export function useForm(): Form {
  const form = use(FormContext);
  if (!form) throw new Error("A field was drawn outside the Edit drawer.");
  return form;
}
