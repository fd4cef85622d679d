import type { ReactElement } from "react";
import { asks, shownTables } from "../../../lib/coursework/own-blanks.ts";
import { usuallyShown } from "../../../lib/coursework/own-question.ts";
import type { JsonValue } from "../../../lib/engine/generated.ts";
import { freshName } from "../../../lib/engine/ids.ts";
import { type JsonObject, listIn, objectIn } from "../../../lib/engine/json.ts";
import { printed } from "../../../lib/scenario/patch.ts";
import { type Path, valueAt, withValue } from "../../../lib/scenario/paths.ts";
import { counterTerms } from "../../../lib/text/terms.ts";
import { NumberField } from "../../ui/NumberField.tsx";
import { Picker } from "../../ui/Picker.tsx";
import { Labelled, RemoveButton } from "./parts.tsx";

const askNames: Record<(typeof asks)[number], string> = {
  counter: "A counter",
  address: "An address",
  entry: "An entry",
  fault: "A fault",
  prose: "Prose",
};

export function OwnQuestionForm({
  part,
  onChange,
}: {
  part: JsonObject;
  onChange(part: JsonObject): void;
}): ReactElement {
  const set = (path: Path, value: JsonValue | undefined): void => onChange(objectIn(withValue(part, path, value)));
  const typed = (path: Path): { value: string; onChange(event: { target: { value: string } }): void } => ({
    value: [valueAt(part, path) ?? []].flat().join(path[0] === "text" ? "\n" : ", "),
    onChange: ({ target }) => set(path, target.value === "" && path[0] === "blanks" ? undefined : target.value),
  });
  const [values, blanks] = [Object.entries(objectIn(part.values)), listIn(part.blanks).map(objectIn)];
  const rename = (index: number, name: string): void => {
    if (values.every(([own]) => own !== name))
      set(["values"], Object.fromEntries(values.with(index, [name, values[index]?.[1] ?? ""])));
  };
  const shown = part.show ? listIn(part.show) : usuallyShown(blanks.map(({ ask }) => String(ask)));
  return (
    <div className="own-question">
      <Labelled name="Heading">
        <input {...typed(["title"])} />
      </Labelled>
      <Labelled name="Question">
        <textarea rows={5} {...typed(["text"])} />
      </Labelled>
      <fieldset>
        <legend>Blanks</legend>
        {[...blanks.entries()].map(([index, { ask, counter }]) => (
          <div key={index} className="field-row blank-row">
            <Picker
              name={`What blank ${index + 1} asks for`}
              value={String(ask)}
              choices={asks.map((name) => [name, askNames[name]])}
              onChange={(chosen) => {
                const { counter: _, reference, ...rest } = blanks[index] ?? {};
                const own: JsonObject =
                  chosen === "counter"
                    ? { counter: "references" }
                    : chosen === "entry"
                      ? { reference: reference ?? 1 }
                      : {};
                set(["blanks", index], { ...rest, ask: chosen, ...own });
              }}
            />
            {ask === "counter" && (
              <Picker
                name={`Counter of blank ${index + 1}`}
                value={String(counter)}
                choices={Object.entries(counterTerms).map(([key, [name]]) => [key, name])}
                onChange={(chosen) => set(["blanks", index, "counter"], chosen)}
              />
            )}
            {(ask === "address" || ask === "entry") && (
              <label className="ticked">
                <small>reference</small>
                <input placeholder="data" {...typed(["blanks", index, "reference"])} />
              </label>
            )}
            {ask !== "prose" && (
              <label className="ticked">
                <small>operation</small>
                <input placeholder={ask === "counter" ? "all" : "last"} {...typed(["blanks", index, "operation"])} />
              </label>
            )}
            <input
              className="wording"
              aria-label={`Label of blank ${index + 1}`}
              placeholder="The usual label"
              {...typed(["blanks", index, "label"])}
            />
            <RemoveButton name={`blank ${index + 1}`} onClick={() => set(["blanks"], blanks.toSpliced(index, 1))} />
          </div>
        ))}
        <button
          type="button"
          className="link"
          onClick={() =>
            set(["blanks"], [...blanks, part.scenario ? { ask: "counter", counter: "references" } : { ask: "prose" }])
          }
        >
          Add a blank
        </button>
      </fieldset>
      <fieldset>
        <legend>{"Values drawn for each student. Use one as {name} in the question or the scenario"}</legend>
        {[...values.entries()].map(([index, [name]]) => (
          <div key={index} className="value-row">
            <NumberField
              name={`Name of value ${index + 1}`}
              value={name}
              onCommit={(text) => rename(index, text.trim())}
            />
            <input
              aria-label={`Range of ${name}`}
              spellCheck={false}
              placeholder="0 to 0xff8 step 8, or 4, 8, 16"
              {...typed(["values", name])}
            />
            <RemoveButton name={name} onClick={() => set(["values", name], undefined)} />
          </div>
        ))}
        <button
          type="button"
          className="link"
          onClick={() => set(["values", freshName("value", Object.keys(objectIn(part.values)))], "1 to 8")}
        >
          Add a value
        </button>
      </fieldset>
      {part.scenario !== undefined && (
        <fieldset className="field-row">
          <legend>The student is given</legend>
          {shownTables.map((name) => (
            <label key={name} className="ticked">
              <input
                type="checkbox"
                checked={shown.includes(name)}
                onChange={() =>
                  set(
                    ["show"],
                    shownTables.filter((own) => shown.includes(own) !== (own === name)),
                  )
                }
              />
              {name}
            </label>
          ))}
        </fieldset>
      )}
      {(part.scenario !== undefined || blanks.some(({ ask }) => ask !== "prose")) && (
        <Labelled name="Scenario, which the student does not get">
          <textarea
            className="json"
            rows={12}
            spellCheck={false}
            value={typeof part.scenario === "object" ? printed(part.scenario) : String(part.scenario ?? "")}
            onChange={({ target }) => set(["scenario"], target.value)}
          />
        </Labelled>
      )}
    </div>
  );
}
