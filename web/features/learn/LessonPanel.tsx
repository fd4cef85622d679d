import { type ReactElement, useEffect, useRef } from "react";
import { type Mark, markValue } from "../../../lib/course/marking.ts";
import { predictionAt } from "../../../lib/course/predictions.ts";
import { diagnosticOf } from "../../../lib/engine/errors.ts";
import type { Stop } from "../../../lib/engine/generated.ts";
import { namedExample } from "../../../lib/scenario/named-example.ts";
import type { Lesson } from "../../state/lesson.ts";
import { changeLesson } from "../../state/lesson.ts";
import { isFirst } from "../../state/moves.ts";
import { showScreen } from "../../state/navigation.ts";
import { useProgress } from "../../state/progress.ts";
import { useSession, useSnapshot } from "../../state/session.ts";
import { showStop } from "../../state/show-stop.ts";
import { revivedSource } from "../../state/stored-sources.ts";
import { useWalkScreen } from "../../state/walk.ts";
import { withEngine } from "../../state/walk-engine.ts";
import { sharedSnapshots } from "../../state/workers/shared-snapshots.ts";
import { Prediction } from "./Prediction.tsx";
import { Prose } from "./Prose.tsx";
import { Trial } from "./Trial.tsx";
import "../../ui/styles/edit.css";
import "../../ui/styles/course.css";

function leave(): void {
  changeLesson({ isLeft: true });
}

/** A lesson beside the live sandbox. While a prediction is open, the picture stays at the stop before. */
export default function LessonPanel({
  lesson: { source, title, stops, mark, isBegun },
}: {
  lesson: Lesson;
}): ReactElement {
  const snapshot = useSnapshot();
  const kept = useProgress((state) => state[title]);
  const index = Math.min(kept?.stop ?? 0, stops.length - 1);
  const stop = stops[index] as Stop;
  const setMark = (mark: Mark | undefined): void => changeLesson({ mark });
  const page = useRef<HTMLDivElement>(null);
  const isAsking = stop.ask && !mark;

  const picture = async (shown: Stop = {}): Promise<void> => {
    const own = shown.example ? { ...(await namedExample(shown.example)), id: source.id } : await revivedSource(source);
    // The reader may have asked for another scenario meanwhile.
    await withEngine(async () => {});
    if (useSession.getState().source.id === source.id) await showStop(own, shown);
  };
  const go = (to: number, finished = kept?.finished ?? false): void => {
    useProgress.setState({ [title]: { stop: to, stops: stops.length, finished } });
    setMark(undefined);
    picture(stops[stops[to]?.ask ? to - 1 : to]);
    page.current?.focus();
  };
  useEffect(() => {
    if (isBegun) return;
    changeLesson({ isBegun: true });
    if (isFirst(snapshot)) go(index);
  });

  const hasTask = Boolean(stop.try);
  useEffect(() => useWalkScreen.setState({ trying: hasTask }), [hasTask]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: these are what lengthen the page.
  useEffect(() => void page.current?.scrollIntoView({ block: "nearest" }), [index, mark]);

  const answer = async (typed: string): Promise<void> => {
    const marked = await sharedSnapshots()
      .then(async (snapshots) => predictionAt(snapshots, await revivedSource(source), stop))
      .then((question): Mark => {
        const [own] = markValue(question, typed);
        return own.verdict === "right"
          ? own
          : {
              verdict: typed.trim() ? "wrong" : "blank",
              remark: `The answer is ${question.choices ? `“${question.answer}”` : question.answer}. ${own.mistake ? own.remark : ""}`,
            };
      })
      .catch(
        (error): Mark => ({ verdict: "wrong", remark: `${diagnosticOf(error).message} ${diagnosticOf(error).hint}` }),
      );
    await picture(stop);
    setMark(marked);
    page.current?.focus();
  };
  const finish = (): void => {
    useProgress.setState({ [title]: { stop: 0, stops: stops.length, finished: true } });
    leave();
    showScreen("Learn");
  };
  const isLast = index === stops.length - 1;
  return (
    <aside className="drawer lesson" aria-label="Lesson">
      <div className="toolbar">
        <h2>{title}</h2>
        <small className="pushed" data-stop>{`${index + 1} of ${stops.length}`}</small>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it. */}
      <div className="scrolls" tabIndex={0}>
        {[...stops.slice(0, index).entries()].map(([number, { say }]) => (
          <p key={number} className="earlier">
            {say}
          </p>
        ))}
        <div ref={page} className="page" tabIndex={-1} aria-live="polite">
          {stop.ask && isAsking ? (
            <Prediction key={index} ask={stop.ask} onAnswer={answer} />
          ) : (
            <>
              {stop.ask && <p className="description">{stop.ask.question}</p>}
              {mark && <p data-verdict={mark.verdict}>{mark.remark}</p>}
              {stop.try && <h3 className="eyebrow">Try it</h3>}
              <Prose key={index}>{stop.say ?? ""}</Prose>
              {stop.try && (
                <Trial
                  key={`try ${index}`}
                  stop={stop}
                  task={stop.try}
                  untried={source.text}
                  reset={() => picture(stop)}
                />
              )}
            </>
          )}
        </div>
      </div>
      <footer>
        <button
          type="button"
          className={isAsking ? "link" : "primary"}
          onClick={({ detail }) => {
            // The second press of a double click was meant for what this button was before.
            if (detail === 2 || (isAsking && detail > 2)) return;
            if (isAsking) answer("");
            else if (isLast) finish();
            else go(index + 1);
          }}
        >
          {isAsking ? "Skip" : isLast ? "Finish" : "Go on"}
        </button>
        <button type="button" aria-disabled={index === 0} onClick={() => go(Math.max(0, index - 1))}>
          Back
        </button>
        <button type="button" className="pushed" onClick={leave}>
          Leave the lesson
        </button>
      </footer>
    </aside>
  );
}
