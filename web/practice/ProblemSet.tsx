import type { ReactElement } from "react";
import { jsonOf } from "../engine/results.ts";
import { counted } from "../narration/notation.ts";
import { download } from "../shell/download.ts";
import { BlankField } from "./BlankField.tsx";
import { desk } from "./desk.ts";
import type { Blank } from "./exercise.ts";
import { Givens } from "./Givens.tsx";
import type { ProblemFile } from "./problem-file.ts";
import { readingsOf } from "./typed-answers.ts";

function isUnreadable(typed: string, blank: Blank): boolean {
  return typed.trim() !== "" && !["essay", "scenario"].includes(blank.type) && readingsOf(typed, blank).length === 0;
}

/** Homework. The page holds no answers to it, so it can say only whether one is readable. */
export function ProblemSet({ name, file }: { name: string; file: ProblemFile }): ReactElement {
  const { title, assignment, student, parts } = file;
  const answers = parts.map(({ blanks }, part) => blanks.map((_, blank) => file.answers[part]?.[blank] ?? ""));
  const type = (part: number, blank: number, text: string): void =>
    desk.set({
      sets: {
        ...desk.get().sets,
        [name]: { ...file, answers: answers.with(part, answers[part]?.with(blank, text) ?? []) },
      },
    });
  const save = (): void =>
    download(`${assignment}-${student.id}-answers.json`, jsonOf({ ...file, answers }), "application/json");
  return (
    <section className="card problem" aria-label="Problem set">
      <div className="toolbar">
        <h2>{`${title}, for ${student.name || student.id}`}</h2>
        <span className="pushed description">{`${answers.flat().filter(Boolean).length} of ${answers.flat().length} answered`}</span>
        <button type="button" className="primary" onClick={save}>
          Save answers
        </button>
      </div>
      <p className={desk.isStored ? "description" : "caution"}>
        {desk.isStored
          ? "This browser keeps what you type. "
          : "This browser keeps nothing, so save before you leave. "}
        Hand in the file that “Save answers” makes. It also opens here again.
      </p>
      {[...parts.entries()].map(([part, { title, points, blanks, ...givens }]) => (
        <section key={part} aria-label={`Part ${part + 1}`}>
          <h3>{`${part + 1}. ${title} (${counted(points, "point")})`}</h3>
          <div className="work" data-wide={givens.tables.length === 0 || undefined}>
            <Givens {...givens} />
            <div>
              {[...blanks.entries()].map(([number, blank]) => {
                const typed = answers[part]?.[number] ?? "";
                return (
                  <BlankField key={number} blank={blank} typed={typed} onType={(text) => type(part, number, text)}>
                    {isUnreadable(typed, blank) && <span data-verdict="wrong">The grader could not read this.</span>}
                  </BlankField>
                );
              })}
            </div>
          </div>
        </section>
      ))}
    </section>
  );
}
