// The papers' own figures, beside the model's.
import { type ReactElement, useMemo } from "react";
import { create } from "zustand";
import { figureChart, jobsOf, type PaperFigure, type Ratio } from "../../../lib/lab/papers/figure.ts";
import { figures, papers, recorded, scoreText } from "../../../lib/lab/papers/figures.ts";
import { papersTopic } from "../../../lib/scenario/examples.ts";
import { FailureBanner } from "../../panels/FailureBanner.tsx";
import { RunStatus } from "../../panels/RunStatus.tsx";
import { openDialog } from "../../state/dialogs.ts";
import { restore } from "../../state/opening.ts";
import { answerFor, useRuns } from "../../state/runs.ts";
import { ChartCard } from "../../ui/ChartCard.tsx";
import "../../ui/styles/charts.css";
import "../../ui/styles/papers.css";

const paperNames: Record<string, string> = {
  DMT: "Direct memory translation",
  TPT: "Translation pass-through",
  Agile: "Agile paging",
  DSP: "Dynamic switching",
  HSPT: "Hosted shadow page tables",
};

/** The figures that the reader has asked to run. */
const useAsked = create<{ asked: PaperFigure[] }>(() => ({ asked: [] }));

function ask(more: PaperFigure[]): void {
  useAsked.setState(({ asked }) => ({ asked: [...new Set([...asked, ...more])] }));
}

/** Lab divides by the lane that the ratio is taken over, and Walk stands at the other. */
function open({ scenario, of, over }: Ratio): void {
  const source = { name: String(scenario.title), text: JSON.stringify(scenario, null, 2), edited: true };
  restore({ source }, { screen: "Lab", lane: of[0], lab: { base: over[0] } });
}

export default function PapersScreen(): ReactElement {
  const asked = useAsked((state) => state.asked);
  const jobs = useMemo(() => asked.flatMap(jobsOf), [asked]);
  const state = useRuns(jobs);
  const charts = figures.map((figure) => ({ figure, chart: figureChart(figure, answerFor, recorded, open) }));
  const refusal = jobs.map(answerFor).find((answer) => answer?.diagnostic)?.diagnostic;
  return (
    <main className="sheet papers">
      <FailureBanner />
      <section className="card scrolls summary" aria-label="The five papers">
        <h2>The five papers</h2>
        <p>
          <strong>{scoreText(charts.flatMap(({ chart }) => chart.pairs))}</strong>
        </p>
        <p className="description">
          Counts are exact, and times are modelled. No price and no workload was fitted to a result. Press a bar to open
          its runs in Lab and Walk.
        </p>
        <button type="button" className="primary" onClick={() => ask(figures)}>
          Run them all here
        </button>
        {jobs.length > 0 ? (
          <RunStatus jobs={jobs} state={state} />
        ) : (
          <small>It takes a few minutes. Until then, the bars show recorded runs.</small>
        )}
        {refusal && <p role="alert">{`${refusal.message} ${refusal.hint}`}</p>}
        <nav aria-label="Papers">
          {papers.map((paper) => (
            <button
              key={paper}
              type="button"
              className="link"
              onClick={() => document.getElementById(`paper-${paper}`)?.scrollIntoView()}
            >
              {paperNames[paper]}
            </button>
          ))}
        </nav>
        <button type="button" onClick={() => openDialog("gallery", papersTopic)}>
          See each one’s idea
        </button>
      </section>
      <div className="scrolls">
        {charts.map(({ figure, chart }, number) => (
          <div
            key={chart.title}
            id={figures[number - 1]?.paper === figure.paper ? undefined : `paper-${figure.paper}`}
            style={{ "--pairs": chart.pairs.length } as object}
          >
            <ChartCard
              chart={chart}
              controls={
                <button
                  type="button"
                  aria-label={`Run ${figure.paper}, ${figure.figure}`}
                  onClick={() => ask([figure])}
                >
                  {!chart.pairs.some(({ isRecorded }) => isRecorded)
                    ? "Done"
                    : asked.includes(figure) && !state.stopped
                      ? "Running…"
                      : "Run"}
                </button>
              }
            >
              <div className="aside">
                <p>{figure.distance}</p>
                <p className="description">
                  <strong>From the paper. </strong>
                  {figure.theirs}
                </p>
                <p className="description">
                  <strong>Ours. </strong>
                  {figure.ours}
                </p>
              </div>
            </ChartCard>
          </div>
        ))}
      </div>
    </main>
  );
}
