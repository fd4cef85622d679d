import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic as Lint, setDiagnostics } from "@codemirror/lint";
import { type Extension, type Text, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { type ReactElement, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import type { Diagnostic } from "../../../lib/engine/generated.ts";
import { writtenIn } from "../../../lib/scenario/source.ts";
import { useSession, useWritten } from "../../state/session.ts";

const colours = HighlightStyle.define([
  { tag: [tags.propertyName, tags.keyword], color: "var(--guest)" },
  { tag: [tags.number, tags.atom, tags.bool], color: "var(--shadow)" },
  { tag: tags.comment, color: "var(--tag)" },
]);

// There is no history here, since the store's is shared with the forms and the stage.
const common = [
  lineNumbers(),
  EditorView.lineWrapping,
  syntaxHighlighting(colours),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  keymap.of([...closeBracketsKeymap, ...defaultKeymap]),
];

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

interface Props {
  /** Its accessible name. */
  name: string;
  /** All or part of the scenario's text. */
  text: string;
  language: Extension;
  /** Where the scenario's error is, if it is in this text. */
  lintsOf(diagnostic: Diagnostic, text: Text): Lint[];
  onType(text: string): void;
}

export function CodeEditor({ name, text, language, lintsOf, onType }: Props): ReactElement {
  const [diagnostic, written] = [useSession((state) => state.typed?.diagnostic), useWritten()];
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const type = useEffectEvent(onType);
  const lintsIn = useEffectEvent((editor: EditorView, wrong?: Diagnostic) =>
    wrong ? lintsOf(wrong, editor.state.doc) : [],
  );
  const open = useEffectEvent(() => {
    const typing = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((change) => change.annotation(Transaction.remote)))
        type(state.doc.toString());
    });
    const editor = new EditorView({
      doc: text,
      parent: parent.current ?? undefined,
      extensions: [common, language, typing, EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" })],
    });
    const [wrong] = lintsIn(editor, diagnostic);
    if (wrong)
      editor.dispatch({
        selection: { anchor: wrong.from },
        effects: EditorView.scrollIntoView(wrong.from, { y: "center" }),
      });
    return editor;
  });
  useLayoutEffect(() => {
    view.current = open();
    return () => view.current?.destroy();
  }, []);
  useLayoutEffect(() => {
    // A render may lag behind the keys, and must not take them back.
    if (view.current && written.text === writtenIn(useSession.getState()).text) follow(view.current, text);
  }, [text, written.text]);
  useEffect(
    () => view.current?.dispatch(setDiagnostics(view.current.state, lintsIn(view.current, diagnostic))),
    [diagnostic],
  );
  return <div ref={parent} className="code" />;
}
