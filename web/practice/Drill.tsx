import { type ReactElement, useEffect, useState } from "react";
import { printed } from "../edit/patch.ts";
import { problemOf } from "../engine/problems.ts";
import { sharedFramer } from "../engine/shared-framer.ts";
import { onEnter } from "../shell/enter.ts";
import { useKept } from "../shell/kept.ts";
import { useWalk } from "../walk/context.ts";
import { showStop } from "../walkthrough/show-stop.ts";
import { BlankField } from "./BlankField.tsx";
import { desk } from "./desk.ts";
import { type Exercise, type Question, valueText } from "./exercise.ts";
import { Givens } from "./Givens.tsx";
import { nextReference } from "./kinds/next-reference.ts";
import { kinds } from "./kinds.ts";
import { type Mark, marksOf } from "./marking.ts";
import { Random } from "./random.ts";

export const predicting = { name: "next-reference", title: "Predict the next reference" };

/** One kind of problem, without end. Its number is its seed, so a class can share one. */
export function Drill({ name }: { name: string }): ReactElement {
  const { store, source, inspect } = useWalk();
  const { drills } = useKept(desk);
  const { number, answers } = drills[name] ?? { number: 1, answers: [] };
  const kind = kinds.get(name);
  const [made, setMade] = useState<{ exercise?: Exercise; failure?: string; number?: number }>({});
  const [marks, setMarks] = useState<(Mark | undefined)[]>([]);
  const [told, setTold] = useState(false);
  const { exercise, failure } = made;
  const keep = (change: Partial<(typeof drills)[string]>): void =>
    desk.set({ drills: { ...drills, [name]: { number, answers, ...change } } });

  useEffect(() => {
    let isWanted = true;
    sharedFramer()
      .then((framer) => kind?.make(new Random(BigInt(number)), framer) ?? nextReference(framer, source, number - 1))
      .then(
        (exercise) => ({ exercise, number }),
        (error) => ({ failure: `${problemOf(error).message} ${problemOf(error).hint}` }),
      )
      .then((result) => {
        if (!isWanted) return;
        setMade(result);
        setMarks([]);
        setTold(false);
      });
    return () => {
      isWanted = false;
    };
  }, [kind, number, source]);

  const check = async (): Promise<void> => exercise && setMarks(await marksOf(await sharedFramer(), exercise, answers));
  const showMe = ({ proof }: Question): unknown =>
    proof &&
    showStop(store, kind ? { name: "practice.json", text: printed(proof.scenario) } : source, proof.stop, inspect);
  const type = (index: number, text: string): void => {
    keep({ answers: exercise?.questions.map((_, other) => (other === index ? text : (answers[other] ?? ""))) });
    setMarks(marks.map((mark, other) => (other === index ? undefined : mark)));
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
            value={number}
            onChange={({ target }) =>
              keep({ number: Math.min(1e9, Math.max(1, Math.floor(target.valueAsNumber) || 1)), answers: [] })
            }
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
                  blank={question}
                  typed={answers[index] ?? ""}
                  onType={(text) => type(index, text)}
                >
                  {mark && mark.verdict !== "blank" && <span data-verdict={mark.verdict}>{mark.remark} </span>}
                  {told && mark?.verdict !== "right" && question.answer !== undefined && (
                    <span>{`It is ${valueText(question.answer, question)}. `}</span>
                  )}
                  {(told || (mark && mark.verdict !== "blank")) && question.proof && (
                    <button type="button" className="link" onClick={() => showMe(question)}>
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
              <button type="button" onClick={() => keep({ number: number + 1, answers: [] })}>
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
