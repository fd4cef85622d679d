import { closest } from "fastest-levenshtein";
import type { Given } from "../course/exercise.ts";
import { type Kind, kinds } from "../course/kinds.ts";
import { InputError, plainDiagnostic, refuse } from "../engine/errors.ts";
import { type JsonObject, objectIn } from "../engine/json.ts";
import { brokenLineIn, placed, treeOf } from "../engine/syntax.ts";
import { checkKeys, type Wrong } from "./checking.ts";
import { ownKind, ownQuestion } from "./own-question.ts";
import { partsOf } from "./set.ts";

export interface Template {
  assignment: string;
  title: string;
  /** If it is saved with the set. */
  salt?: string;
  parts: { name: string; kind: Kind; points: number }[];
}

const mostParts = 50;

export function templateIn(text: string): Template {
  const root = objectIn(
    treeOf(text)?.value ??
      refuse("It is not JSON.", "Look for a missing comma, quotation mark or bracket.", brokenLineIn(text)),
  );
  const wrong: Wrong = (path, message, hint) => {
    throw new InputError(placed(plainDiagnostic(message, hint), text, path));
  };
  const { version = 1, assignment, title, salt } = root;
  if (Number(version) !== 1)
    wrong(
      ["version"],
      `This template is version ${version}, and this release reads version 1.`,
      "Use a newer release of Pagewalk.",
    );
  checkKeys(root, ["version", "assignment", "title", "salt", "parts"], wrong);
  if (typeof assignment !== "string" || !assignment.trim())
    wrong(["assignment"], "It has no name.", 'Give it one that never changes, as in "assignment": "paging-1".');
  const items = partsOf(root);
  if (items.length === 0 || items.length > mostParts)
    wrong(["parts"], `It needs from 1 to ${mostParts} parts.`, 'Each is like { "kind": "raw-dump", "points": 10 }.');
  const parts = items.map((part, index) => {
    const wrongHere: Wrong = (path, ...words) => wrong(["parts", index, ...path], ...words);
    const [name, points] = [
      String(part.kind ?? "")
        .trim()
        .toLowerCase(),
      // As text, so that true and "" are not taken for 1 and 0.
      Number(`${part.points ?? 10}`.trim() || Number.NaN),
    ];
    const kind = name === ownKind ? ownQuestion(part, wrongHere) : builtIn(name, part, wrongHere);
    if (!(points >= 0 && points <= 1000))
      wrong(["parts", index, "points"], "Points are a number from 0 to 1,000.", 'Write it as "points": 10.');
    return { name, kind, points };
  });
  return {
    assignment: String(assignment),
    title: String(title || assignment),
    salt: salt?.toString(),
    parts,
  };
}

function builtIn(name: string, part: JsonObject, wrong: Wrong): Kind {
  const kind =
    kinds.get(name) ??
    wrong(
      [],
      `There is no kind "${name}".`,
      `Did you mean "${closest(name.slice(0, 60), [...kinds.keys(), ownKind])}"?`,
    );
  checkKeys(part, ["kind", "points", ...Object.keys(kind.parameters)], wrong);
  const given: Given = {};
  for (const [key, choices] of Object.entries(kind.parameters)) {
    if (part[key] === undefined || part[key] === null) continue;
    const typed = String(part[key]).trim().toLowerCase();
    given[key as keyof Given] = (choices.find((choice) => String(choice).toLowerCase() === typed) ??
      wrong(
        [key],
        `"${key}" cannot be ${JSON.stringify(part[key]).slice(0, 40)} here.`,
        `Use one of: ${choices.join(", ")}.`,
      )) as never;
  }
  return { ...kind, make: (random, snapshots) => kind.make(random, snapshots, given) };
}
