import type { ReactElement } from "react";
import { flipsIn, flipText, remarkOn } from "../../../lib/scenario/sweep-findings.ts";
import type { Sweep } from "../../state/lab.ts";
import { useLab } from "../../state/lab.ts";
import { answerFor } from "../../state/runs.ts";
import { ChartCard } from "../../ui/charts/ChartCard.tsx";
import { Lines, linesTable } from "../../ui/charts/Lines.tsx";
import { Picker } from "../../ui/Picker.tsx";
import { counterChoices, unitOf } from "./Totals.tsx";
import { visitPoint } from "./visits.ts";

/** A point is a whole run. Pressing it opens that run's last access, where its counters have these values. */
export function SweepChart({ sweep: { key, values, jobs } }: { sweep: Sweep }): ReactElement {
  const name = useLab((state) => state.swept);
  const answers = jobs.map((row) => row.map((job) => answerFor(job)));
  const series = (jobs[0] ?? []).map(({ lane: label }, number) => {
    const counts = answers.map((row) => row[number]?.value?.counters[name]);
    const points = jobs.flatMap((row, x) => {
      const [value, job] = [counts[x], row[number]];
      return value === undefined || !job ? [] : [{ x, value, onPress: () => visitPoint(key, values[x] ?? "", label) }];
    });
    return { label, number, counts, points };
  });
  const flips = flipsIn(values, series);
  const refusals = answers.flatMap((row, x) => {
    const diagnostic = row.find((answer) => answer?.diagnostic)?.diagnostic;
    return diagnostic ? [`At ${values[x]}: ${diagnostic.message} ${diagnostic.hint}`] : [];
  });
  const remarks = series.flatMap(({ label, number }) => {
    const runs = answers.flatMap((row) => row[number]?.value ?? []);
    return (runs.length === values.length && remarkOn(key, label, runs)) || [];
  });
  const isSteady = flips.length === 0 && answers.flat().every((answer) => answer?.value);
  const marks = [...new Map(flips.map(({ from, to }): [number, number] => [values.indexOf(from), values.indexOf(to)]))];
  const chart = { series, xTitle: key, yTitle: unitOf(name), xEnd: values.length - 1, categories: values, marks };
  return (
    <ChartCard
      title={`Sweep of ${key}`}
      controls={
        <Picker
          name="Swept counter"
          value={name}
          choices={counterChoices}
          onChange={(swept) => useLab.setState({ swept })}
        />
      }
      table={() => linesTable(chart)}
      wide
    >
      <div className="beside">
        <Lines {...chart} mayBeLog />
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it. */}
        <section className="scrolls" aria-label="Where the ranking flips" tabIndex={0}>
          <h3 className="eyebrow">Where the ranking flips</h3>
          {[
            ...refusals,
            ...flips.map(flipText),
            ...(isSteady ? ["Nowhere: it is the same at every value."] : []),
            ...remarks,
          ].map((text) => (
            <p key={text}>{text}</p>
          ))}
        </section>
      </div>
    </ChartCard>
  );
}
