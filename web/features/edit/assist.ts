// Completion and hover help in the JSON editor, from the schema and the document's own names.

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { EditorView, Tooltip } from "@codemirror/view";
import { getLocation, parse } from "jsonc-parser";
import type { JsonValue } from "../../../lib/engine/generated.ts";
import { objectIn } from "../../../lib/engine/json.ts";
import { namesFor } from "../../../lib/scenario/blanks.ts";
import type { Path } from "../../../lib/scenario/paths.ts";
import { valueAt } from "../../../lib/scenario/paths.ts";
import { labelsIn } from "../../../lib/scenario/revise.ts";
import { shapeAt, variantOf } from "../../../lib/scenario/schema.ts";
import { helpTooltip } from "./tooltip.ts";

function keyCompletions(document: JsonValue, path: Path, colon: string): Completion[] {
  const holder = valueAt(document, path);
  const { properties = {} } = variantOf(shapeAt(document, path), holder);
  const keys = path.join() === "expect" ? labelsIn(objectIn(document)) : Object.keys(properties);
  return keys
    .filter((key) => !Object.hasOwn(objectIn(holder), key))
    .map((key) => ({
      label: key,
      apply: JSON.stringify(key) + colon,
      info: shapeAt(document, [...path, key]).help || undefined,
    }));
}

function valueCompletions(document: JsonValue, path: Path): Completion[] {
  const names = namesFor(String(path.at(-1)), objectIn(document)).map((value) => ({ value, help: undefined }));
  return [...shapeAt(document, path).words, ...names].map(({ value, help }) => ({
    label: String(value),
    apply: JSON.stringify(value),
    info: help,
  }));
}

export function complete(context: CompletionContext): CompletionResult | null {
  const word = context.matchBefore(/"?[\w$-]*/);
  if (!word || (word.text === "" && !context.explicit)) return null;
  const text = context.state.doc.toString();
  const { path, isAtPropertyKey, previousNode } = getLocation(text, context.pos);
  const isInsideText = previousNode?.type === "string" && previousNode.offset < word.from;
  if (isInsideText || /(^|\s)\/\//.test(context.matchBefore(/.*/)?.text ?? "")) return null;
  // The word is replaced with its quotes, of which the editor may have typed the second.
  const end = context.pos + (/^[\w$-]*"?/.exec(text.slice(context.pos, context.pos + 80))?.[0].length ?? 0);
  const document: JsonValue = parse(text) ?? null;
  const all = isAtPropertyKey
    ? keyCompletions(document, path.slice(0, -1), text[end] === ":" ? "" : ": ")
    : valueCompletions(document, path);
  const begun = word.text.replace('"', "").toLowerCase();
  return {
    from: word.from,
    to: end,
    filter: false,
    options: all.filter(({ label }) => label.toLowerCase().startsWith(begun)),
  };
}

export function helpAt(view: EditorView, position: number): Tooltip | null {
  const text = view.state.doc.toString();
  const { path, previousNode } = getLocation(text, position);
  const help = previousNode && shapeAt(parse(text), path).help;
  return help ? helpTooltip(previousNode.offset, previousNode.offset + previousNode.length, help) : null;
}
