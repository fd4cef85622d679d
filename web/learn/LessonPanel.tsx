import { type ReactElement, useEffect, useRef, useState } from "react";
import type { Stop } from "../engine/generated.ts";
import { problemOf } from "../engine/problems.ts";
import { sharedFramer } from "../engine/shared-framer.ts";
import { type Mark, markValue } from "../practice/marking.ts";
import { useKept } from "../shell/kept.ts";
import { useWalk } from "../walk/context.ts";
import { isFirst } from "../walk/moves.ts";
import { namedExample } from "../walk/named-example.ts";
import { showStop } from "../walkthrough/show-stop.ts";
import type { Lesson } from "./lesson.ts";
import { Prediction } from "./Prediction.tsx";
import { Prose } from "./Prose.tsx";
import { predictionAt } from "./predictions.ts";
import { progress } from "./progress.ts";
import { Trial } from "./Trial.tsx";
import "../styles/edit.css";
import "../styles/course.css";

/** Lessons that have been taken to their stop once, so that closing the Edit drawer moves nothing. */
const begun = new Set<string | undefined>();

/** A lesson beside the live sandbox. While a prediction is open, the picture stays at the stop before. */
export default function LessonPanel({
  lesson: { source, title, stops },
  onClose,
}: {
  lesson: Lesson;
  onClose(): void;
}): ReactElement {
  const { store, snapshot, inspect, show } = useWalk();
  const kept = useKept(progress)[title];
  const index = Math.min(kept?.stop ?? 0, stops.length - 1);
  const stop = stops[index] as Stop;
  const [mark, setMark] = useState<Mark>();
  const page = useRef<HTMLDivElement>(null);
  const isAsking = stop.ask && !mark;

  const picture = async (shown: Stop = {}): Promise<void> =>
    showStop(store, shown.example ? { ...(await namedExample(shown.example)), id: source.id } : source, shown, inspect);
  const go = (to: number, finished = kept?.finished ?? false): void => {
    progress.set({ [title]: { stop: to, stops: stops.length, finished } });
    setMark(undefined);
    picture(stops[stops[to]?.ask ? to - 1 : to]);
    page.current?.focus();
  };
  useEffect(() => {
    if (!begun.has(source.id) && isFirst(snapshot)) go(index);
    begun.add(source.id);
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: these are what lengthen the page.
  useEffect(() => void page.current?.scrollIntoView({ block: "nearest" }), [index, mark]);

  const answer = async (typed: string): Promise<void> => {
    const marked = await sharedFramer()
      .then((framer) => predictionAt(framer, source, stop))
      .then((question): Mark => {
        const [own] = markValue(question, typed);
        return own.verdict === "right"
          ? own
          : {
              verdict: typed.trim() ? "wrong" : "blank",
              remark: `The answer is ${question.choices ? `“${question.answer}”` : question.answer}. ${own.slip ? own.remark : ""}`,
            };
      })
      .catch((error): Mark => ({ verdict: "wrong", remark: `${problemOf(error).message} ${problemOf(error).hint}` }));
    await picture(stop);
    setMark(marked);
    page.current?.focus();
  };
  const finish = (): void => {
    progress.set({ [title]: { stop: 0, stops: stops.length, finished: true } });
    onClose();
    show("Learn");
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
          className={isAsking ? undefined : "primary"}
          onClick={() => (isAsking ? answer("") : isLast ? finish() : go(index + 1))}
        >
          {isAsking ? "Skip" : isLast ? "Finish" : "Go on"}
        </button>
        <button type="button" aria-disabled={index === 0} onClick={() => go(Math.max(0, index - 1))}>
          Back
        </button>
        <button type="button" className="pushed" onClick={onClose}>
          Leave the lesson
        </button>
      </footer>
    </aside>
  );
}
