// Completion and hover help in a script.
import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  snippetCompletion,
} from "@codemirror/autocomplete";
import type { EditorView, Tooltip } from "@codemirror/view";
import { constants, type Entry, functions, hooks, members } from "../../../lib/designs/reference.ts";
import { helpTooltip } from "./tooltip.ts";

function entriesAfter(before: string): Entry[] {
  return /\bfn\s+$/.test(before) ? hooks : before.endsWith(".") ? members : [...functions, ...constants];
}

export function complete(context: CompletionContext): CompletionResult | null {
  const word = context.matchBefore(/\w*/);
  const before = context.matchBefore(/.*/)?.text.slice(0, -(word?.text.length ?? 0) || undefined) ?? "";
  const isInTextOrComment = /\/\/|["`]/.test(before.replace(/"[^"]*"|`[^`]*`/g, ""));
  if (!word || isInTextOrComment || /^\d/.test(word.text) || /\b(let|const|for)\s+$/.test(before)) return null;
  if (word.text === "" && !context.explicit && !/[^.]\.$/.test(before)) return null;
  const entries = entriesAfter(before);
  const ownNames = before.endsWith(".") ? /"(\w+)"\s*[,\]]/g : /\b(?:let|const|for|fn)\s+(\w+)/g;
  const own = new Set([...context.state.doc.toString().matchAll(ownNames)].map(([, name = ""]) => name));
  const isNew = (label: string): boolean => entries !== hooks && entries.every(([name]) => name !== label);
  const options: Completion[] = [
    ...entries.map(([label, template, info]) => snippetCompletion(template, { label, info })),
    ...[...own].filter(isNew).map((label) => ({ label, boost: 1 })),
  ];
  return { from: word.from, options };
}

export function helpAt(view: EditorView, position: number): Tooltip | null {
  const word = view.state.wordAt(position);
  if (!word) return null;
  const before = view.state.sliceDoc(view.state.doc.lineAt(position).from, word.from);
  const entry = entriesAfter(before).find(([name]) => name === view.state.sliceDoc(word.from, word.to));
  return entry ? helpTooltip(word.from, word.to, entry[2]) : null;
}
