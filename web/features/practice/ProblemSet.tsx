import type { ReactElement } from "react";
import { useState } from "react";
import type { Blank } from "../../../lib/course/exercise.ts";
import { Givens } from "../../../lib/course/Givens.tsx";
import type { ProblemFile } from "../../../lib/course/problem-file.ts";
import { readingsOf } from "../../../lib/course/typed-answers.ts";
import { counted } from "../../../lib/engine/quantities.ts";
import { jsonOf } from "../../../lib/engine/results.ts";
import { practiceKey, removeSet, usePractice } from "../../state/practice.ts";
import { useRefusedKeys } from "../../state/stored.ts";
import { download } from "../../ui/download.ts";
import { BlankField } from "./BlankField.tsx";

function isUnreadable(typed: string, blank: Blank): boolean {
  return typed.trim() !== "" && !["essay", "scenario"].includes(blank.type) && readingsOf(typed, blank).length === 0;
}

/** Homework. The page holds no answers to it, so it can say only whether one is readable. */
export function ProblemSet({ name, file }: { name: string; file: ProblemFile }): ReactElement {
  const { title, assignment, student, parts } = file;
  const [isDoomed, setDoomed] = useState(false);
  const isStored = useRefusedKeys((refused) => !refused[practiceKey]);
  const answers = parts.map(({ blanks }, part) => blanks.map((_, blank) => file.answers[part]?.[blank] ?? ""));
  const type = (part: number, blank: number, text: string): void =>
    usePractice.setState({
      sets: {
        ...usePractice.getState().sets,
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
        <button
          type="button"
          onClick={() => (isDoomed ? removeSet(name) : setDoomed(true))}
          onBlur={() => setDoomed(false)}
        >
          {isDoomed ? "Remove it, with its answers" : "Remove"}
        </button>
      </div>
      <p className={isStored ? "description" : "caution"}>
        {isStored ? "This browser keeps what you type. " : "This browser keeps nothing, so save before you leave. "}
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
                  <BlankField
                    key={number}
                    name={`${name} ${part} ${number}`}
                    blank={blank}
                    typed={typed}
                    onType={(text) => type(part, number, text)}
                  >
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
