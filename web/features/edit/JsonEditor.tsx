import { autocompletion } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";
import { json } from "@codemirror/legacy-modes/mode/javascript";
import type { Diagnostic as Lint } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { ReactElement } from "react";
import type { Diagnostic } from "../../../lib/engine/generated.ts";
import { typeText } from "../../state/editing.ts";
import { useWritten } from "../../state/session.ts";
import { complete, helpAt } from "./assist.ts";
import { CodeEditor } from "./CodeEditor.tsx";

const language = [
  StreamLanguage.define({ ...json, tokenTable: { property: tags.propertyName } }),
  autocompletion({ override: [complete], icons: false }),
  hoverTooltip(helpAt),
];

function lintsOf({ line, column, message, hint, file }: Diagnostic, text: Text): Lint[] {
  if (line === null || file !== undefined) return [];
  const row = text.line(Math.min(line, text.lines));
  // The core counts letters, where the editor counts UTF-16 units.
  const from = row.from + [...row.text].slice(0, (column ?? 1) - 1).join("").length;
  const length = /^"[^"]*"(\s*:\s*("[^"]*"|[^,\s]*))?|^\S*/.exec(text.sliceString(from, row.to))?.[0].length ?? 0;
  return [{ from, to: from + length, severity: "error", message: `${message} ${hint}` }];
}

export default function JsonEditor(): ReactElement {
  const { text } = useWritten();
  return (
    <CodeEditor
      name="The scenario as JSON"
      text={text}
      language={language}
      lintsOf={lintsOf}
      onType={(typed) => typeText(typed, "JSON")}
    />
  );
}
