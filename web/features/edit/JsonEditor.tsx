import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { json } from "@codemirror/legacy-modes/mode/javascript";
import { type Diagnostic as Lint, setDiagnostics } from "@codemirror/lint";
import { type Text, Transaction } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { type ReactElement, useEffect, useLayoutEffect, useRef } from "react";
import type { Diagnostic } from "../../../lib/engine/generated.ts";
import { writtenIn } from "../../../lib/scenario/source.ts";
import { typeText } from "../../state/editing.ts";
import { useSession, useWritten } from "../../state/session.ts";
import { complete, helpAt } from "./assist.ts";

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--guest)" },
  { tag: [tags.number, tags.atom, tags.bool], color: "var(--shadow)" },
  { tag: tags.comment, color: "var(--tag)" },
]);

// There is no history here, since the store's is shared with the forms and the stage.
const extensions = [
  lineNumbers(),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "The scenario as JSON", tabindex: "0" }),
  StreamLanguage.define({ ...json, tokenTable: { property: tags.propertyName } }),
  syntaxHighlighting(colours),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  autocompletion({ override: [complete], icons: false }),
  hoverTooltip(helpAt),
  keymap.of([...closeBracketsKeymap, ...defaultKeymap]),
];

function lintsOf({ line, column, message, hint, file }: Diagnostic, text: Text): Lint[] {
  if (line === null || file !== undefined) return [];
  const row = text.line(Math.min(line, text.lines));
  // The core counts letters, where the editor counts UTF-16 units.
  const from = row.from + [...row.text].slice(0, (column ?? 1) - 1).join("").length;
  const length = /^"[^"]*"(\s*:\s*("[^"]*"|[^,\s]*))?|^\S*/.exec(text.sliceString(from, row.to))?.[0].length ?? 0;
  return [{ from, to: from + length, severity: "error", message: `${message} ${hint}` }];
}

/** Replaces only what differs, so that the cursor and the scrolling stay. */
function follow(view: EditorView, wanted: string): void {
  const [held, text] = [view.state.doc.toString(), view.state.toText(wanted).toString()];
  if (held === text) return;
  let [head, tail] = [0, 0];
  while (held[head] === text[head]) head++;
  while (head + tail < Math.min(held.length, text.length) && held.at(-1 - tail) === text.at(-1 - tail)) tail++;
  view.dispatch({
    changes: { from: head, to: held.length - tail, insert: text.slice(head, text.length - tail) },
    selection: { anchor: text.length - tail },
    scrollIntoView: true,
    annotations: Transaction.remote.of(true),
  });
}

export default function JsonEditor(): ReactElement {
  const typed = useSession((state) => state.typed);
  const { text } = useWritten();
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  useLayoutEffect(() => {
    const typing = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((change) => change.annotation(Transaction.remote)))
        typeText(state.doc.toString(), "JSON");
    });
    const opened = useSession.getState();
    const editor = new EditorView({
      doc: writtenIn(opened).text,
      parent: parent.current ?? undefined,
      extensions: [extensions, typing],
    });
    const [wrong] = opened.typed?.diagnostic ? lintsOf(opened.typed.diagnostic, editor.state.doc) : [];
    if (wrong)
      editor.dispatch({
        selection: { anchor: wrong.from },
        effects: EditorView.scrollIntoView(wrong.from, { y: "center" }),
      });
    view.current = editor;
    return () => editor.destroy();
  }, []);
  useLayoutEffect(() => {
    // A render may lag behind the keys, and must not take them back.
    if (view.current && text === writtenIn(useSession.getState()).text) follow(view.current, text);
  }, [text]);
  useEffect(() => {
    const editor = view.current;
    editor?.dispatch(
      setDiagnostics(editor.state, typed?.diagnostic ? lintsOf(typed.diagnostic, editor.state.doc) : []),
    );
  }, [typed?.diagnostic]);
  return <div ref={parent} className="json" />;
}
