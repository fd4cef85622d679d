import { type ReactElement, useState } from "react";
import { ChartCard, Picker } from "../charts/ChartCard.tsx";
import { Lines, linesTable } from "../charts/Lines.tsx";
import { flipsIn, flipText } from "../engine/sweep.ts";
import { surveys } from "../lanes/surveys.ts";
import type { Sweep } from "./sweeps.ts";
import { type CounterName, counterChoices, unitOf } from "./Totals.tsx";
import { useVisit } from "./visits.ts";

/** A point is a whole run. Pressing it opens that run's last access, where its counters have these values. */
export function SweepChart({ sweep: { key, values, jobs } }: { sweep: Sweep }): ReactElement {
  const [name, setName] = useState<CounterName>("cycles");
  const visit = useVisit();
  const answers = jobs.map((row) => row.map((job) => surveys.answerFor(job)));
  const series = (jobs[0] ?? []).map(({ lane: label }, number) => {
    const counts = answers.map((row) => row[number]?.value?.counters[name]);
    const points = jobs.flatMap((row, x) => {
      const [value, job] = [counts[x], row[number]];
      return value === undefined || !job ? [] : [{ x, value, onPress: () => visit(job) }];
    });
    return { label, number, counts, points };
  });
  const flips = flipsIn(values, series);
  const refusals = answers.flatMap((row, x) => {
    const problem = row.find((answer) => answer?.problem)?.problem;
    return problem ? [`At ${values[x]}: ${problem.message} ${problem.hint}`] : [];
  });
  const isSteady = flips.length === 0 && answers.flat().every((answer) => answer?.value);
  const marks = [...new Map(flips.map(({ from, to }): [number, number] => [values.indexOf(from), values.indexOf(to)]))];
  const chart = { series, xTitle: key, yTitle: unitOf(name), xEnd: values.length - 1, categories: values, marks };
  return (
    <ChartCard
      title={`Sweep of ${key}`}
      controls={<Picker name="Swept counter" value={name} choices={counterChoices} onChange={setName} />}
      table={() => linesTable(chart)}
      wide
    >
      <div className="beside">
        <Lines {...chart} mayBeLog />
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it. */}
        <section className="scrolls" aria-label="Where the ranking flips" tabIndex={0}>
          <h3 className="eyebrow">Where the ranking flips</h3>
          {[...refusals, ...flips.map(flipText), ...(isSteady ? ["Nowhere: it is the same at every value."] : [])].map(
            (text) => (
              <p key={text}>{text}</p>
            ),
          )}
        </section>
      </div>
    </ChartCard>
  );
}
