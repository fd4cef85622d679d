import { closest } from "fastest-levenshtein";
import { type Kind, kinds } from "../../lib/course/kinds.ts";
import { InputError, plainDiagnostic, refuse } from "../../lib/engine/errors.ts";
import { type JsonObject, listIn, objectIn } from "../../lib/engine/json.ts";
import { brokenLineIn, placed, treeOf } from "../../lib/engine/syntax.ts";

export interface Template {
  assignment: string;
  title: string;
  parts: { name: string; kind: Kind; points: number }[];
}

const mostParts = 50;

export function templateIn(text: string): Template {
  const root = objectIn(
    treeOf(text)?.value ??
      refuse("It is not JSON.", "Look for a missing comma, quotation mark or bracket.", brokenLineIn(text)),
  );
  const wrong = (path: (string | number)[], message: string, hint: string): never => {
    throw new InputError(placed(plainDiagnostic(message, hint), text, path));
  };
  const checkKeys = (object: JsonObject, path: (string | number)[], known: string[]): void => {
    for (const key of Object.keys(object))
      if (!known.includes(key)) wrong([...path, key], `There is no key "${key}".`, `Use: ${known.join(", ")}.`);
  };
  const { version = 1, assignment, title } = root;
  if (Number(version) !== 1)
    wrong(
      ["version"],
      `This template is version ${version}, and this release reads version 1.`,
      "Use a newer release of Pagewalk.",
    );
  checkKeys(root, [], ["version", "assignment", "title", "parts"]);
  if (typeof assignment !== "string" || !assignment.trim())
    wrong(["assignment"], "It has no name.", 'Give it one that never changes, as in "assignment": "paging-1".');
  const items = listIn(root.parts);
  if (items.length === 0 || items.length > mostParts)
    wrong(["parts"], `It needs from 1 to ${mostParts} parts.`, 'Each is like { "kind": "raw-dump", "points": 10 }.');
  const parts = items.map((item, index) => {
    const part = typeof item === "string" ? { kind: item } : objectIn(item);
    checkKeys(part, ["parts", index], ["kind", "points"]);
    const [name, points] = [
      String(part.kind ?? "")
        .trim()
        .toLowerCase(),
      // As text, so that true and "" are not taken for 1 and 0.
      Number(`${part.points ?? 10}`.trim() || Number.NaN),
    ];
    const kind =
      kinds.get(name) ??
      wrong(
        ["parts", index],
        `There is no kind "${name}".`,
        `Did you mean "${closest(name.slice(0, 60), [...kinds.keys()])}"?`,
      );
    if (!(points >= 0 && points <= 1000))
      wrong(["parts", index, "points"], "Points are a number from 0 to 1,000.", 'Write it as "points": 10.');
    return { name, kind, points };
  });
  return { assignment: String(assignment), title: String(title || assignment), parts };
}
