import type { ReactElement } from "react";
import { exampleDescription } from "../../../lib/scenario/example-texts.ts";
import { examples } from "../../../lib/scenario/examples.ts";
import { glossary } from "../../../lib/text/glossary.ts";
import { FailureBanner } from "../../panels/FailureBanner.tsx";
import { showScreen } from "../../state/navigation.ts";
import { openExample } from "../../state/opening.ts";
import { useProgress } from "../../state/progress.ts";
import { Terms } from "../../ui/Terms.tsx";
import "../../ui/styles/course.css";

export default function LearnScreen(): ReactElement {
  const kept = useProgress();
  const lessons = examples.filter(({ id }) => id.startsWith("lessons/"));
  const next = lessons.find(({ title }) => !kept[title]?.finished);
  const start = async (id: string): Promise<unknown> => (await openExample(id)) && showScreen("Walk");
  return (
    <main className="learn">
      <FailureBanner />
      <h2>From one page table to five research papers</h2>
      <p className="description">
        Each lesson takes about five minutes. You predict, watch the machine, and then try it yourself.
      </p>
      <ol>
        {lessons.map(({ id, title }) => {
          const { stop = 0, stops = 0, finished = false } = kept[title] ?? {};
          return (
            <li key={id}>
              <button type="button" className="card" aria-current={id === next?.id && "step"} onClick={() => start(id)}>
                <strong>{title}</strong>
                <span className="description">{exampleDescription(id)}</span>
                <small data-verdict={finished ? "right" : undefined}>
                  {finished
                    ? "Finished"
                    : stop > 0
                      ? `At stop ${stop + 1} of ${stops}`
                      : id === next?.id
                        ? "Start here"
                        : "Not begun"}
                </small>
              </button>
            </li>
          );
        })}
      </ol>
      <h2>Glossary</h2>
      <Terms terms={glossary.toSorted(([a], [b]) => a.localeCompare(b))} />
    </main>
  );
}
