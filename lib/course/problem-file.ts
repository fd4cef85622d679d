// A student's problems and, once saved from the page, their answers. docs/homework.md gives the format, which is a promise.

import { refuse } from "../engine/errors.ts";
import { listIn, objectIn } from "../engine/json.ts";
import { treeOf } from "../engine/syntax.ts";
import type { Statement } from "./exercise.ts";

export interface Part extends Statement {
  title: string;
  points: number;
}

export interface ProblemFile {
  pagewalk: "problems";
  version: 1;
  assignment: string;
  title: string;
  student: { id: string; name: string };
  /** Tells the grader which of this student's draws was handed out. Only the salt can make one. */
  seal?: string;
  parts: Part[];
  /** For each part, what was typed in each blank. */
  answers: string[][];
}

export const problemFileLimit = { bytes: 2 ** 20, text: "1 MiB", hint: "Hand in the file that Save answers made." };
const again = "Use the file from your course, or the one that Save answers made.";

function textIn(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

function textsIn(value: Parameters<typeof listIn>[0]): string[] {
  return listIn(value).map(textIn);
}

/** Whatever the text holds, the result has the right shape. */
export function problemFileIn(text: string): ProblemFile {
  if (text.startsWith("PK\u0003")) refuse("It is a zip archive, which must be unpacked first.", again);
  const unfenced = text.trim().replace(/^```\w*|```$/g, "");
  const file = objectIn(
    treeOf(unfenced)?.value ?? refuse(text.trim() ? "It is not JSON, or it is cut short." : "It is empty.", again),
  );
  if (file.pagewalk !== "problems") refuse("It is not a file of problems and answers.", again);
  if (Number(file.version) !== 1)
    refuse(
      `It is version ${textIn(file.version).slice(0, 20)}, and this release reads version 1.`,
      "Open it with a newer release of Pagewalk.",
    );
  const parts = listIn(file.parts)
    .map(objectIn)
    .map(
      (part): Part => ({
        title: textIn(part.title),
        points: Number(textIn(part.points)),
        text: textsIn(part.text),
        tables: listIn(part.tables)
          .map(objectIn)
          .map(({ title, columns, rows }) => ({
            title: textIn(title),
            columns: textsIn(columns),
            rows: listIn(rows).map(textsIn),
          })),
        blanks: listIn(part.blanks)
          .map(objectIn)
          .map(({ label, type, choices, starter }) => ({
            label: textIn(label),
            type: textIn(type) as Part["blanks"][number]["type"],
            choices: choices === undefined ? undefined : textsIn(choices),
            starter: starter === undefined ? undefined : objectIn(starter),
          })),
      }),
    );
  const { id, name } = objectIn(file.student);
  const [assignment, title, answers] = [textIn(file.assignment), textIn(file.title), listIn(file.answers).map(textsIn)];
  return {
    pagewalk: "problems",
    version: 1,
    assignment,
    title,
    student: { id: textIn(id), name: textIn(name) },
    seal: textIn(file.seal) || undefined,
    parts,
    answers,
  };
}
