// The fields of an object, and lists of objects.
import { type ReactElement, type ReactNode, useState } from "react";
import type { JsonValue, Position } from "../../../../lib/engine/generated.ts";
import { listIn, objectIn } from "../../../../lib/engine/json.ts";
import type { Path } from "../../../../lib/scenario/paths.ts";
import { isWithin, valueAt } from "../../../../lib/scenario/paths.ts";
import { shapeAt, variantOf } from "../../../../lib/scenario/schema.ts";
import { useForm } from "../form.ts";
import { Field } from "./Field.tsx";

export function Group({ name, children }: { name: string; children: ReactNode }): ReactElement {
  return (
    <fieldset className="group">
      <legend>{name}</legend>
      <div className="inputs">{children}</div>
    </fieldset>
  );
}

/** Its fields are drawn only while it is open, and it opens for a problem inside it. */
export function Folded({ name, open, children }: { name: string; open?: boolean; children: ReactNode }): ReactElement {
  const [opened, setOpened] = useState(open);
  return (
    <details className="folded" open={open || opened} onToggle={({ currentTarget }) => setOpened(currentTarget.open)}>
      <summary>{name}</summary>
      {(open || opened) && <div className="inputs">{children}</div>}
    </details>
  );
}

/** The keys of the object at `path` that one control can hold: those that it needs, and the others. */
export function useFieldKeys(path: Path, except: string[] = []): [required: string[], optional: string[]] {
  const { document } = useForm();
  const { properties = {}, required = [] } = variantOf(shapeAt(document, path), valueAt(document, path));
  const keys = Object.keys(properties).filter((key) => !except.includes(key));
  return [required.filter((key) => keys.includes(key)), keys.filter((key) => !required.includes(key))];
}

export function Fields({ path, keys }: { path: Path; keys: string[] }): ReactElement[] {
  return keys.map((key) => <Field key={key} path={[...path, key]} />);
}

export function MoreFields({
  name,
  path,
  keys,
  children,
}: {
  name: string;
  path: Path;
  keys: string[];
  children?: ReactNode;
}): ReactElement {
  const { document, diagnostic } = useForm();
  const given = keys.filter((key) => Object.hasOwn(objectIn(valueAt(document, path)), key));
  return (
    <Folded
      name={given.length > 0 ? `${name}: ${given.join(", ")}` : name}
      open={keys.some((key) => isWithin(diagnostic, [...path, key]))}
    >
      <Fields path={path} keys={keys} />
      {children}
    </Folded>
  );
}

const itemsPerPage = 30;

interface ListProps {
  path: Path;
  /** What one item is called. */
  noun: string;
  /** The button's text, if “Add a …” would not do. */
  adding?: string;
  /** The items that apply while the key is not set. */
  implied?: JsonValue[];
  fresh(items: JsonValue[]): JsonValue;
  /** Where the picture shows an item. */
  placeOf?(index: number): Position;
  onFocus?(index: number): void;
  current?: number;
  children(path: Path): ReactNode;
}

export function List({
  path,
  noun,
  adding,
  implied = [],
  fresh,
  placeOf,
  onFocus,
  current,
  children,
}: ListProps): ReactElement {
  const { document, diagnostic, set } = useForm();
  const given = valueAt(document, path);
  const items = given === undefined ? implied : listIn(given);
  const [page, setPage] = useState(Math.floor((current ?? 0) / itemsPerPage));
  const lastPage = Math.max(0, Math.ceil(items.length / itemsPerPage) - 1);
  const first = Math.min(page, lastPage) * itemsPerPage;
  const add = (button: HTMLElement): void => {
    set(path, [...items, fresh(items)], placeOf?.(items.length));
    setPage(Math.floor(items.length / itemsPerPage));
    requestAnimationFrame(() => button.scrollIntoView({ block: "nearest" }));
  };
  return (
    <div className="list wide">
      {lastPage > 0 && (
        <select
          aria-label={`Which ${noun}s`}
          value={first / itemsPerPage}
          onChange={({ target }) => setPage(Number(target.value))}
        >
          {Array.from({ length: lastPage + 1 }, (_, number) => number * itemsPerPage).map((start) => (
            <option
              key={start}
              value={start / itemsPerPage}
            >{`${start + 1} to ${Math.min(start + itemsPerPage, items.length)} of ${items.length}`}</option>
          ))}
        </select>
      )}
      {items.slice(first, first + itemsPerPage).map((item, offset) => {
        const [index, name] = [first + offset, `${noun} ${first + offset + 1}`];
        const move = (to: number): void => set(path, items.toSpliced(index, 1).toSpliced(to, 0, item), placeOf?.(to));
        return (
          <fieldset
            key={index}
            className="item"
            aria-label={name}
            aria-current={index === current}
            data-wrong={isWithin(diagnostic, [...path, index]) || undefined}
            onFocus={() => onFocus?.(index)}
          >
            <div className="handles">
              <b>{index + 1}</b>
              <button
                type="button"
                className="handle"
                aria-label={`Remove ${name}`}
                title="Remove"
                onClick={() => set(path, items.toSpliced(index, 1))}
              >
                ×
              </button>
              {index > 0 && (
                <button
                  type="button"
                  className="handle"
                  aria-label={`Move ${name} up`}
                  title="Move up"
                  onClick={() => move(index - 1)}
                >
                  ↑
                </button>
              )}
            </div>
            <div className="inputs">{children([...path, index])}</div>
          </fieldset>
        );
      })}
      <button type="button" className="adds" onClick={({ currentTarget }) => add(currentTarget)}>
        {adding ?? `Add ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`}
      </button>
    </div>
  );
}
