import { type ReactElement, useState } from "react";
import { kinds } from "../../../lib/course/kinds.ts";
import { ownKind } from "../../../lib/coursework/own-question.ts";
import { partsOf } from "../../../lib/coursework/set.ts";
import type { JsonValue } from "../../../lib/engine/generated.ts";
import { type JsonObject, numberOrText, objectIn } from "../../../lib/engine/json.ts";
import { isWithin, withValue } from "../../../lib/scenario/paths.ts";
import { addPart, askAboutThis, changeSet, useTeachingPlace } from "../../state/teaching.ts";
import { OwnQuestionForm } from "./OwnQuestionForm.tsx";
import { Preview } from "./Preview.tsx";
import { Caution, Labelled, RemoveButton, type StageProps } from "./parts.tsx";

const parameterNames: Record<string, string> = { hostFormat: "host format" };
const groups = [...new Set([...kinds.values()].map(({ group }) => group))];
const prose = { kind: ownKind, title: "In your own words", text: "", blanks: [{ ask: "prose" }] };

export function Building(props: StageProps): ReactElement {
  const { id, set, template } = props;
  const [parts, unfolded] = [partsOf(set.template), useTeachingPlace((place) => place.part)];
  const [removed, setRemoved] = useState<[index: number, part: JsonObject]>();
  const change = (key: string, value: JsonValue): void =>
    changeSet(id, (held) => ({ template: { ...held.template, [key]: value } }));
  const rearrange = (rearranged: JsonObject[], part?: number): void => {
    change("parts", rearranged);
    useTeachingPlace.setState({ part });
    setRemoved(undefined);
  };
  const add = (kind: string): unknown =>
    kind === ownKind ? askAboutThis() : addPart(kind === "prose" ? prose : { kind });
  const field = (key: string, name: string): ReactElement => (
    <Labelled name={name}>
      <input
        value={String(set.template[key] ?? "")}
        spellCheck={false}
        onChange={({ target }) => change(key, target.value)}
      />
    </Labelled>
  );
  return (
    <div className="two-cards">
      <section className="card scrolls" aria-label="The set">
        <div className="field-row">
          {field("title", "Title")}
          {field("assignment", "Name in files")}
        </div>
        {!template.diagnostic?.path.startsWith("parts") && <Caution about={template.diagnostic} />}
        {[...parts.entries()].map(([index, part]) => {
          const title = String(part.title || kinds.get(String(part.kind).toLowerCase())?.title || "A question");
          const put = (changed: JsonObject): void => change("parts", parts.with(index, changed));
          const isOpen = index === unfolded;
          return (
            <div key={index} className="part" data-open={isOpen || undefined}>
              <div className="toolbar">
                <button
                  type="button"
                  className="name"
                  aria-expanded={isOpen}
                  onClick={() => useTeachingPlace.setState({ part: isOpen ? undefined : index })}
                >
                  {`${index + 1}. ${title}`}
                </button>
                <input
                  aria-label={`Points for part ${index + 1}`}
                  inputMode="decimal"
                  value={String(part.points ?? 10)}
                  onChange={({ target }) => put({ ...part, points: typedNumber(target.value) })}
                />
                <small>points</small>
                <button
                  type="button"
                  className="mark"
                  aria-label={`Move part ${index + 1} up`}
                  title="Move up"
                  disabled={index === 0}
                  onClick={() => rearrange(parts.toSpliced(index, 1).toSpliced(index - 1, 0, part), index - 1)}
                >
                  ↑
                </button>
                <RemoveButton
                  name={`part ${index + 1}`}
                  onClick={() => {
                    rearrange(parts.toSpliced(index, 1));
                    setRemoved([index, part]);
                  }}
                />
              </div>
              {isOpen &&
                (part.kind === ownKind ? (
                  <OwnQuestionForm part={part} onChange={put} />
                ) : (
                  <Parameters part={part} onChange={put} />
                ))}
              {isWithin(template.diagnostic, ["parts", index]) && <Caution about={template.diagnostic} />}
            </div>
          );
        })}
        {removed && (
          <button type="button" className="link" onClick={() => rearrange(parts.toSpliced(removed[0], 0, removed[1]))}>
            {`Bring back part ${removed[0] + 1}`}
          </button>
        )}
        <select aria-label="Add a problem" value="" onChange={({ target }) => add(target.value)}>
          <option value="">Add a problem…</option>
          <optgroup label="Your own">
            <option value={ownKind}>Ask about the step that is open in Walk</option>
            <option value="prose">A question in prose</option>
          </optgroup>
          {groups.map((group) => (
            <optgroup key={group} label={group}>
              {[...kinds].map(
                ([name, kind]) =>
                  kind.group === group && (
                    <option key={name} value={name}>
                      {kind.title}
                    </option>
                  ),
              )}
            </optgroup>
          ))}
        </select>
        <details>
          <summary>The salt</summary>
          <p className="description">
            It was made for this set, and is saved with it. It decides every student’s numbers, so keep it private.
            Change it only to mark a set that the command made.
          </p>
          {field("salt", "Salt")}
        </details>
      </section>
      <Preview {...props} />
    </div>
  );
}

/** "7." stays as it is typed. */
function typedNumber(text: string): number | string {
  return String(numberOrText(text)) === text ? numberOrText(text) : text;
}

function Parameters({ part, onChange }: { part: JsonObject; onChange(part: JsonObject): void }): ReactElement {
  const parameters = Object.entries(kinds.get(String(part.kind).toLowerCase())?.parameters ?? {});
  if (parameters.length === 0)
    return <p className="description">This kind has no settings. Each student gets other numbers.</p>;
  return (
    <div className="field-row">
      {parameters.map(([key, choices]) => (
        <Labelled key={key} name={parameterNames[key] ?? key}>
          <select
            value={String(part[key] ?? "")}
            onChange={({ target: { value } }) =>
              onChange(objectIn(withValue(part, [key], value ? numberOrText(value) : undefined)))
            }
          >
            <option value="">as usual</option>
            {choices.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </select>
        </Labelled>
      ))}
    </div>
  );
}
