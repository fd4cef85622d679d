import { type ReactElement, useEffect, useState } from "react";
import { type Exercise, type Question, stopToShow, valueText } from "../../../lib/course/exercise.ts";
import { Givens } from "../../../lib/course/Givens.tsx";
import { nextReference } from "../../../lib/course/kinds/next-reference.ts";
import { kinds } from "../../../lib/course/kinds.ts";
import { type Mark, marksOf } from "../../../lib/course/marking.ts";
import { Random } from "../../../lib/course/random.ts";
import { readingsOf } from "../../../lib/course/typed-answers.ts";
import { diagnosticOf } from "../../../lib/engine/errors.ts";
import { printed } from "../../../lib/scenario/patch.ts";
import type { DrillState } from "../../state/practice.ts";
import { useMarks, usePractice } from "../../state/practice.ts";
import { useSource } from "../../state/session.ts";
import { showStop } from "../../state/show-stop.ts";
import { inspect } from "../../state/walk.ts";
import { sharedSnapshots } from "../../state/workers/shared-snapshots.ts";
import { onEnter } from "../../ui/enter.ts";
import { BlankField } from "./BlankField.tsx";

export const predicting = { name: "next-reference", title: "Predict the next reference" };

/** One kind of problem, without end. Its number is its seed, so a class can share one. */
export function Drill({ name }: { name: string }): ReactElement {
  const source = useSource();
  const { drills } = usePractice();
  const { number, answers, others } = drills[name] ?? { number: 1, answers: [] };
  const kind = kinds.get(name);
  const [made, setMade] = useState<{ exercise?: Exercise; failure?: string; number?: number }>({});
  const [typedNumber, setTypedNumber] = useState<string>();
  // Only the problems about the open scenario depend on it.
  const subject = kind ? undefined : source;
  const problem = [name, number, subject?.id, subject?.lane, subject?.text.length].join();
  const held = useMarks();
  const { marks, told } = held.problem === problem ? held : { marks: [], told: false };
  const setMarks = (marks: (Mark | null)[]): void => useMarks.setState({ problem, marks, told });
  const setTold = (told: boolean): void => useMarks.setState({ problem, marks, told });
  const { exercise, failure } = made;
  const keep = (change: Partial<DrillState>): void =>
    usePractice.setState({ drills: { ...drills, [name]: { number, answers, others, ...change } } });
  const turnTo = (wanted: number): void => {
    const { [wanted]: own = [], ...rest } = { ...others, ...(answers.some(Boolean) && { [number]: answers }) };
    keep({ number: wanted, answers: own, others: rest });
  };

  useEffect(() => {
    let isWanted = true;
    sharedSnapshots()
      .then((snapshots) =>
        subject ? nextReference(snapshots, subject, number - 1) : kind?.make(new Random(BigInt(number)), snapshots),
      )
      .then(
        (exercise) => ({ exercise, number }),
        (error) => ({ failure: `${diagnosticOf(error).message} ${diagnosticOf(error).hint}` }),
      )
      .then((result) => isWanted && setMade(result));
    return () => {
      isWanted = false;
    };
  }, [kind, number, subject]);

  const check = async (): Promise<void> =>
    exercise && setMarks(await marksOf(await sharedSnapshots(), exercise, answers));
  const showMe = async (question: Question, typed: string): Promise<void> => {
    const { proof, answer } = question;
    if (!proof) return;
    const shown = subject ?? { name: "practice.json", text: printed(proof.scenario) };
    await showStop(shown, stopToShow(proof, answer, readingsOf(typed, question)[0]));
    if (proof.opensCounters) inspect({ page: "counters" });
  };
  const type = (index: number, text: string): void => {
    keep({ answers: exercise?.questions.map((_, other) => (other === index ? text : (answers[other] ?? ""))) });
    setMarks(marks.map((mark, other) => (other === index ? null : mark)));
  };
  const right = marks.filter((mark) => mark?.verdict === "right").length;
  return (
    <section className="card problem" aria-label="Problem" data-number={made.number}>
      <div className="toolbar">
        <h2>{kind?.title ?? predicting.title}</h2>
        <label className="ticked pushed">
          Problem
          <input
            type="number"
            min={1}
            value={typedNumber ?? number}
            onChange={({ target: { value, valueAsNumber } }) => {
              setTypedNumber(value);
              if (valueAsNumber >= 1) turnTo(Math.min(1e9, Math.floor(valueAsNumber)));
            }}
            onBlur={() => setTypedNumber(undefined)}
          />
        </label>
      </div>
      {failure && <p className="caution">{failure}</p>}
      {exercise && (
        <div className="work" data-wide={exercise.tables.length === 0 || undefined}>
          <Givens {...exercise} />
          <form aria-label="Answers" onKeyDown={onEnter(check)}>
            {[...exercise.questions.entries()].map(([index, question]) => {
              const mark = marks[index];
              return (
                <BlankField
                  key={index}
                  name={`${name} ${number} ${index}`}
                  blank={question}
                  typed={answers[index] ?? ""}
                  onType={(text) => type(index, text)}
                >
                  {mark && mark.verdict !== "blank" && <span data-verdict={mark.verdict}>{mark.remark} </span>}
                  {told && mark?.verdict !== "right" && question.answer !== undefined && (
                    <span>{`It is ${valueText(question.answer, question)}. `}</span>
                  )}
                  {(told || (mark && mark.verdict !== "blank")) && question.proof && (
                    <button type="button" className="link" onClick={() => showMe(question, answers[index] ?? "")}>
                      Show me
                    </button>
                  )}
                </BlankField>
              );
            })}
            <div className="toolbar">
              <button type="button" className="primary" onClick={check}>
                Check
              </button>
              <button type="button" onClick={() => turnTo(number + 1)}>
                Another
              </button>
              {exercise.questions[0]?.type !== "scenario" && (
                <button type="button" aria-pressed={told} onClick={() => setTold(!told)}>
                  Answers
                </button>
              )}
              <strong role="status">{marks.length > 0 && `${right} of ${marks.length} right`}</strong>
            </div>
            <small>Numbers may be hexadecimal, binary or decimal: 0x1bd, 0b1_1011_1101 or 445.</small>
          </form>
        </div>
      )}
    </section>
  );
}
