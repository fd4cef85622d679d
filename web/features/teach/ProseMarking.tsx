import { type ReactNode, useState } from "react";
import { type ProseMark, type ProseMarks, pointsIn, proseKey, proseText } from "../../../lib/coursework/prose.ts";
import type { Score } from "../../../lib/coursework/scores.ts";
import { changeSet } from "../../state/teaching.ts";
import { Labelled } from "./parts.tsx";

/** One answer at a time, question by question, so that all are held to one standard. */
export function ProseMarking({ id, scores, given }: { id: string; scores: Score[]; given: ProseMarks }): ReactNode {
  const answers = scores
    .flatMap(({ student, parts }) =>
      parts.map((part, index) => ({ student, part, index, key: proseKey(student, index) })),
    )
    .filter(({ part }) => part.prose.length > 0)
    .sort((a, b) => a.index - b.index);
  const isMarked = ({ key, part }: (typeof answers)[number]): boolean => pointsIn(given[key], part) !== undefined;
  const [place, setPlace] = useState(() =>
    Math.max(
      0,
      answers.findIndex((answer) => !isMarked(answer)),
    ),
  );
  const shown = answers[place] ?? answers[0];
  if (!shown) return null;
  const { student, part, key } = shown;
  const mark =
    given[key]?.answer === proseText(part) ? given[key] : { answer: proseText(part), points: "", comment: "" };
  const change = (changed: Partial<ProseMark>): void =>
    changeSet(id, ({ prose }) => ({ prose: { ...prose, [key]: { ...mark, ...changed } } }));
  const turn = (by: number): void => setPlace((place + by + answers.length) % answers.length);
  const isWrong = mark.points.trim() !== "" && !isMarked(shown);
  return (
    <section className="prose-marking" aria-label="Prose">
      <div className="toolbar">
        <h2>Prose</h2>
        <span
          className="description"
          role="status"
        >{`${answers.filter(isMarked).length} of ${answers.length} marked`}</span>
        <button type="button" className="pushed" onClick={() => turn(-1)}>
          ‹ Previous
        </button>
        <button type="button" onClick={() => turn(1)}>
          Next ›
        </button>
      </div>
      <strong>{`${part.name}, by ${student.name || student.id}`}</strong>
      {[...part.prose.entries()].map(([number, [question, answer]]) => (
        <div key={number}>
          <p className="description">{question}</p>
          <blockquote>{answer}</blockquote>
        </div>
      ))}
      <div className="field-row">
        <Labelled name={`Points, of ${part.unmarked}`}>
          <input
            inputMode="decimal"
            aria-invalid={isWrong}
            value={mark.points}
            onChange={({ target }) => change({ points: target.value })}
          />
        </Labelled>
        <Labelled name="Comment for the student">
          <input value={mark.comment} onChange={({ target }) => change({ comment: target.value })} />
        </Labelled>
      </div>
      {isWrong && (
        <p className="caution">{`Give a number from 0 to ${part.unmarked}. Until then, this answer stays unmarked.`}</p>
      )}
    </section>
  );
}
