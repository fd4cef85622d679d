// One control for one key, chosen by what the schema allows there.
import { type ReactElement, type ReactNode, useId, useState } from "react";
import type { JsonValue } from "../../../../lib/engine/generated.ts";
import { namesFor } from "../../../../lib/scenario/blanks.ts";
import type { Path } from "../../../../lib/scenario/paths.ts";
import { isWithin, valueAt } from "../../../../lib/scenario/paths.ts";
import { type Shape, shapeAt } from "../../../../lib/scenario/schema.ts";
import { numbers, type Spelling, scalar } from "../../../../lib/scenario/spellings.ts";
import { capitalized } from "../../../../lib/text/notation.ts";
import { useForm } from "../form.ts";

const ownLabels: Record<string, string> = {
  op: "Operation",
  say: "Caption",
  asid: "ASID",
  asids: "ASIDs",
  tlb: "TLB",
  nestedTlb: "Nested TLB",
};

function labelOf(path: Path): string {
  const key = String(path.at(-1));
  return ownLabels[key] ?? capitalized(key.replace(/[A-Z]|\d+/g, (letter) => ` ${letter.toLowerCase()}`));
}

interface Props {
  path: Path;
  label?: string;
  /** What applies while it is empty. */
  fallback?: string;
  spelling?: Spelling;
  help?: string;
  wide?: boolean;
  rows?: number;
  /** In place of setting the key. */
  onChoose?(value: JsonValue | undefined): void;
}

export function Field(props: Props): ReactElement {
  const { document, diagnostic, set } = useForm();
  const { path, label = labelOf(path), onChoose = (value) => set(path, value) } = props;
  const [shape, value] = [shapeAt(document, path), valueAt(document, path) ?? undefined];
  const common = { title: props.help ?? shape.help, "aria-invalid": isWithin(diagnostic, path) };
  if (shape.default === false)
    return (
      <label className="ticked">
        <input
          type="checkbox"
          {...common}
          checked={/^\s*(true|yes|on|1)\s*$/i.test(String(value))}
          onChange={({ target }) => onChoose(target.checked || undefined)}
        />
        {label}
      </label>
    );
  const fallback = props.fallback ?? String(shape.default ?? /default is "?([\w-]+)"?\./.exec(shape.help)?.[1] ?? "");
  const isChoice = !(props.spelling || shape.takesText || shape.takesNumber || shape.items);
  return (
    <Labelled label={label} wide={props.wide} help={props.help}>
      {(id) =>
        isChoice ? (
          <select
            id={id}
            {...common}
            value={choiceIn(shape, value)}
            onChange={({ target }) => onChoose(target.value ? JSON.parse(target.value) : undefined)}
          >
            {(!props.onChoose || value === undefined) && (
              <option value="">{fallback ? `(${fallback})` : "(default)"}</option>
            )}
            {optionsOf(shape, value).map((option) => (
              <option key={option} value={option}>
                {wordText(JSON.parse(option))}
              </option>
            ))}
          </select>
        ) : (
          <Typing {...props} id={id} common={common} shape={shape} value={value} fallback={fallback} />
        )
      }
    </Labelled>
  );
}

export function Labelled({
  label,
  wide,
  help,
  children,
}: {
  label: string;
  wide?: boolean;
  help?: string;
  children(id: string): ReactNode;
}): ReactElement {
  const id = useId();
  return (
    <div className={`labelled ${wide ? "wide" : ""}`}>
      <label htmlFor={id}>{label}</label>
      {children(id)}
      {help && <small>{help}</small>}
    </div>
  );
}

function wordText(word: JsonValue): string {
  return typeof word === "boolean" ? (word ? "yes" : "no") : String(word);
}

function choiceIn({ words }: Shape, value: JsonValue | undefined): string {
  const known = words.find((word) => String(word.value).toLowerCase() === String(value).toLowerCase());
  return JSON.stringify(known?.value ?? value) ?? "";
}

/** A wrong word in the text is shown too, rather than one that is not there. */
function optionsOf(shape: Shape, value: JsonValue | undefined): string[] {
  return [...new Set([...shape.words.map((word) => JSON.stringify(word.value)), choiceIn(shape, value)])].filter(
    Boolean,
  );
}

function Typing({
  id,
  common,
  path,
  shape,
  value,
  fallback,
  rows,
  spelling,
}: Props & { id: string; common: object; shape: Shape; value?: JsonValue }): ReactElement {
  const { document, set } = useForm();
  const { show, read } = spelling ?? (shape.items ? numbers : scalar(shape));
  // "2, " stays as it is typed for as long as it says what the document does.
  const [typed, setTyped] = useState("");
  const text = show(read(typed)) === show(value) && typed !== "" ? typed : show(value);
  const suggestions = [
    ...namesFor(String(path.at(-1)), document),
    ...shape.words.flatMap(({ value }) => (typeof value === "string" ? value : [])),
  ];
  const control = {
    id,
    name: String(path.at(-1)),
    ...common,
    value: text,
    placeholder: fallback,
    className: shape.takesNumber || shape.items || spelling ? "typed-figures" : undefined,
    spellCheck: !shape.takesNumber && !spelling,
    autoComplete: "off",
    onChange: ({ target }: { target: { value: string } }) => {
      setTyped(target.value);
      set(path, read(target.value));
    },
  };
  if (rows) return <textarea rows={rows} {...control} />;
  return (
    <>
      <input list={suggestions.length > 0 ? `${id}-names` : undefined} {...control} />
      {suggestions.length > 0 && (
        <datalist id={`${id}-names`}>
          {suggestions.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      )}
    </>
  );
}
