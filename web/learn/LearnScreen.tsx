import type { ReactElement } from "react";
import { glossary } from "../narration/glossary.ts";
import { useKept } from "../shell/kept.ts";
import { TroubleBanner } from "../shell/TroubleBanner.tsx";
import { useWalk } from "../walk/context.ts";
import { examples } from "../walk/examples.ts";
import { Terms } from "../walk/inspectors/HelpPage.tsx";
import { progress } from "./progress.ts";
import "../styles/course.css";

const descriptions = import.meta.glob<string>("../../scenarios/lessons/*.json", { import: "description", eager: true });

export default function LearnScreen(): ReactElement {
  const { store, show } = useWalk();
  const kept = useKept(progress);
  const lessons = examples.filter(({ id }) => id.startsWith("lessons/"));
  const next = lessons.find(({ title }) => !kept[title]?.finished);
  const start = async (id: string): Promise<unknown> => (await store.openExample(id)) && show("Walk");
  return (
    <main className="learn">
      <TroubleBanner />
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
                <span className="description">{descriptions[`../../scenarios/${id}.json`]}</span>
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
