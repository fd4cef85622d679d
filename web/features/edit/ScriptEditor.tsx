import { autocompletion } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import type { Diagnostic as Lint } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { type ReactElement, useEffect } from "react";
import type { Diagnostic } from "../../../lib/engine/generated.ts";
import { editable, listIn } from "../../../lib/engine/json.ts";
import { laneIn } from "../../../lib/scenario/lane-items.ts";
import { scriptOf, scriptScheme, withScript } from "../../../lib/scenario/scripts.ts";
import { chooseLane } from "../../state/opening.ts";
import { useOverview } from "../../state/session.ts";
import { CodeEditor } from "./CodeEditor.tsx";
import { DesignCheck } from "./DesignCheck.tsx";
import { useForm } from "./form.ts";
import { complete, helpAt } from "./script-assist.ts";

const wordsOf = (words: string): Record<string, boolean> =>
  Object.fromEntries(words.split(" ").map((word) => [word, true]));

const language = [
  StreamLanguage.define(
    clike({
      name: "rhai",
      keywords: wordsOf("fn let const if else switch for in while loop do until return break continue throw"),
      atoms: wordsOf("true false"),
      indentStatements: false,
    }),
  ),
  autocompletion({ override: [complete], icons: false }),
  hoverTooltip(helpAt),
];

/** The script of the open lane, or of the first that is one. */
export default function ScriptEditor({ label }: { label: string }): ReactElement {
  const [{ lanes, lane: open }, { document, diagnostic, set }] = [useOverview(), useForm()];
  useEffect(() => {
    if (open.label !== label && !diagnostic) chooseLane(label);
  }, [open.label, label, diagnostic]);
  const changed = editable(document);
  const lane = laneIn(changed, lanes, [label, scriptScheme]);
  const items = listIn(changed.schemes);
  const index = items.indexOf(lane);
  const lintsOf = ({ scriptLine, path, message, hint }: Diagnostic, text: Text): Lint[] => {
    if (!scriptLine || !path.startsWith(`schemes[${index}]`)) return [];
    const { from, to, text: row } = text.line(Math.min(scriptLine, text.lines));
    return [{ from: from + Math.max(0, row.search(/\S/)), to, severity: "error", message: `${message} ${hint}` }];
  };
  const type = (script: string): void =>
    set(["schemes"], items.with(index, withScript(lane, script)), undefined, ["schemes", index, "source"]);
  return (
    <div className="script">
      <CodeEditor
        key={label}
        name="The design’s script"
        text={scriptOf(lane)}
        language={language}
        lintsOf={lintsOf}
        onType={type}
      />
      <DesignCheck design={{ lane, machine: document.machine }} />
    </div>
  );
}
