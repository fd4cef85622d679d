// A teacher's own question: any scenario, with drawn values, and blanks that the engine answers.

import type { Exercise } from "../course/exercise.ts";
import type { Kind } from "../course/kinds.ts";
import { InputError, refuse } from "../engine/errors.ts";
import type { Counters, JsonValue } from "../engine/generated.ts";
import { filesIn, type JsonObject, listIn, objectIn } from "../engine/json.ts";
import { brokenLineIn, treeOf } from "../engine/syntax.ts";
import type { Snapshots } from "../slides/slide-data.ts";
import { counterTerms } from "../text/terms.ts";
import { checkKeys, type Wrong } from "./checking.ts";
import { asks, givensOf, type OwnBlank, questionOf, type Shown, shownTables } from "./own-blanks.ts";
import { type Drawn, drawOf, filled, filledText, namesIn } from "./values.ts";

export const ownKind = "own";
const mostBlanks = 30;

export function ownQuestion(part: JsonObject, wrong: Wrong): Kind {
  checkKeys(part, ["kind", "points", "title", "text", "values", "scenario", "show", "blanks"], wrong);
  // In order of name, so that rearranging them changes nobody's paper.
  const draws = Object.entries(objectIn(part.values))
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .map(([name, given]) => {
      if (namesIn(`{${name}}`)[0] !== name) wrong(["values", name], `"${name}" cannot name a value.`, "Use one word.");
      return [name, drawOf(given ?? "", (...words) => wrong(["values", name], ...words))] as const;
    });
  const text = [part.text ?? []]
    .flat()
    .flatMap((paragraph) => String(paragraph).split(/\n+/))
    .filter((paragraph) => paragraph.trim());
  const items = listIn(part.blanks);
  if (items.length === 0 || items.length > mostBlanks)
    wrong(
      ["blanks"],
      `A question needs from 1 to ${mostBlanks} blanks.`,
      'Each is like { "ask": "counter", "counter": "references" }.',
    );
  const blanks = items.map((item, index) =>
    blankIn(objectIn(item), (path, ...words) => wrong(["blanks", index, ...path], ...words)),
  );
  const scenario =
    blanks.every(({ ask }) => ask === "prose") && !part.scenario ? undefined : scenarioIn(part.scenario, wrong);
  const written = [
    ...text,
    ...blanks.map(({ label }) => label ?? ""),
    JSON.stringify({ ...scenario, schemes: undefined }),
  ];
  const unknown = written.flatMap(namesIn).find((name) => draws.every(([own]) => own !== name));
  if (unknown) wrong(["values"], `No value is called "${unknown}".`, "Add it to the values, or mend its name.");
  const show = shownIn(part.show, blanks, wrong);
  return {
    group: "Your own",
    title: String(part.title || "A question"),
    parameters: {},
    async make(random, snapshots) {
      const drawn: Drawn = new Map(draws.map(([name, draw]) => [name, draw(random)]));
      const labelled = blanks.map((blank) => ({ ...blank, label: blank.label && filledText(blank.label, drawn) }));
      const answered = await answeredBy(
        snapshots,
        scenario && objectIn(filled(scenario, drawn)),
        labelled,
        show,
        drawn,
      );
      return { text: text.map((paragraph) => filledText(paragraph, drawn)), ...answered };
    },
  };
}

async function answeredBy(
  snapshots: Snapshots,
  scenario: JsonObject | undefined,
  blanks: OwnBlank[],
  show: Shown[],
  drawn: Drawn,
): Promise<Omit<Exercise, "text">> {
  const input = { text: JSON.stringify(scenario) };
  try {
    const questions = [];
    for (const blank of blanks) questions.push(await questionOf(snapshots, input, blank));
    return { tables: scenario ? await givensOf(snapshots, input, blanks, show) : [], questions };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { message, hint, path } = error.diagnostic;
    const values = [...drawn].map((pair) => pair.join(" = ")).join(", ");
    return refuse(
      `${message}${path && ` That is at ${path} in its scenario.`}${values && ` It was drawn with ${values}.`}`,
      hint,
    );
  }
}

function scenarioIn(given: JsonValue | undefined, wrong: Wrong): JsonObject {
  const value = typeof given === "string" ? treeOf(given)?.value : given;
  if (typeof given === "string" && given.trim() && value === undefined)
    wrong(
      ["scenario"],
      `Its scenario is not JSON, from line ${brokenLineIn(given)} on.`,
      'Put quotes around a value’s name too, as in "{size}".',
    );
  if (objectIn(value) !== value)
    wrong(["scenario"], "It has no scenario.", "Give it one, from which the answers are read.");
  if (filesIn(value).length > 0)
    wrong(
      ["scenario"],
      "Its scenario names a file, which a set cannot carry.",
      "Write those accesses into its program.",
    );
  return objectIn(value);
}

function blankIn(blank: JsonObject, wrong: Wrong): OwnBlank {
  checkKeys(blank, ["ask", "label", "counter", "scheme", "operation", "iteration", "reference"], wrong);
  const oneOf = <Word extends string>(key: string, words: readonly Word[]): Word =>
    words.find((word) => word.toLowerCase() === String(blank[key]).trim().toLowerCase()) ??
    wrong(
      [key],
      `"${key}" cannot be ${JSON.stringify(blank[key] ?? "").slice(0, 40)}.`,
      `Use one of: ${words.join(", ")}.`,
    );
  const [operation, iteration, reference] = ["operation", "iteration", "reference"].map((key) => {
    const typed = String(blank[key] ?? "").trim();
    if (typed && !/^[1-9]\d*$/.test(typed))
      wrong([key], `The ${key} cannot be "${typed.slice(0, 20)}".`, "Give its number, from 1.");
    return typed ? Number(typed) : undefined;
  });
  const ask = oneOf("ask", asks);
  if (ask === "entry" && !reference)
    wrong([], "It does not say which entry.", "Give the number of the reference that reads it.");
  const counter = ask === "counter" ? oneOf("counter", Object.keys(counterTerms) as (keyof Counters)[]) : "references";
  const [label, scheme] = [blank.label, blank.scheme].map((text) => String(text ?? "").trim() || undefined);
  return { ask, label, counter, scheme, operation, iteration, reference };
}

function shownIn(given: JsonValue | undefined, blanks: OwnBlank[], wrong: Wrong): Shown[] {
  if (given === undefined) return usuallyShown(blanks.map(({ ask }) => ask));
  return [given]
    .flat()
    .map(
      (name) =>
        shownTables.find((own) => own === name) ??
        wrong(["show"], `"${name}" cannot be shown.`, `Use some of: ${shownTables.join(", ")}.`),
    );
}

export function usuallyShown(asked: string[]): Shown[] {
  return shownTables.filter((name) => name !== "memory" || asked.includes("address") || asked.includes("entry"));
}
