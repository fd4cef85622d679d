import { type ReactElement, type ReactNode, useState } from "react";
import { baseIn, chartOf, counterIn, focusIn } from "../../../lib/lab/charts.ts";
import { finished, type Plan } from "../../../lib/lab/plan.ts";
import { sweepChart } from "../../../lib/lab/sweep-chart.ts";
import type { ChartName, LabSettings } from "../../../lib/scenario/view.ts";
import { counterTerms } from "../../../lib/text/terms.ts";
import { setLabSettings, useLabSettings } from "../../state/lab.ts";
import { answerFor } from "../../state/runs.ts";
import { ChartCard } from "../../ui/ChartCard.tsx";
import { Picker } from "../../ui/Picker.tsx";
import { Cautions } from "./Cautions.tsx";
import { ChartEmbedDialog } from "./ChartEmbedDialog.tsx";
import { pressesFor } from "./visits.ts";
import { RemoveWorkload } from "./WorkloadForm.tsx";

const counters = Object.entries(counterTerms).map(([name, [label]]): [string, string] => [name, label]);
const rates = counters.filter(([name]) => name !== "accesses" && name !== "tableBytes");

export function LabCharts({ plan }: { plan: Plan }): ReactElement {
  const [settings, [embedded, setEmbedded]] = [useLabSettings(), useState<ChartName>()];
  const [lanes, presses] = [finished(plan.lanes, answerFor), pressesFor(plan)];
  const picker = (name: string, key: keyof LabSettings, value: string, choices: [string, string][]): ReactElement => (
    <Picker
      name={name}
      value={value}
      choices={choices}
      onChange={(chosen) => setLabSettings((now) => ({ ...now, [key]: chosen }))}
    />
  );
  const base = (name: string): ReactElement =>
    picker(
      name,
      "base",
      baseIn(plan, settings),
      plan.lanes.map(({ lane }) => [lane, `÷ ${lane}`]),
    );
  const focus = (name: string): ReactElement =>
    picker(
      name,
      "focus",
      focusIn(lanes, settings)?.label ?? "",
      lanes.map(({ label }) => [label, label]),
    );
  const card = (name: ChartName, controls: ReactNode, className?: string, aside?: ReactNode): ReactNode => {
    const chart = chartOf(name, plan, settings, answerFor, presses);
    return (
      chart && (
        <ChartCard chart={chart} controls={controls} className={className} onEmbed={() => setEmbedded(name)}>
          {aside}
        </ChartCard>
      )
    );
  };
  return (
    <div className="results">
      <Cautions plan={plan} />
      <div className="scrolls charts">
        {card(
          "sweep",
          picker("Swept counter", "counter", counterIn(settings.counter), counters),
          "spanning",
          <Findings plan={plan} />,
        )}
        {card(
          "run-time",
          <>
            <RemoveWorkload />
            {base("Base of run time")}
          </>,
          "spanning",
        )}
        {card("walk-latency", base("Base of walk latency"), "spanning")}
        {card("counters", picker("Counter", "total", counterIn(settings.total), counters))}
        {card("rates", picker("Rate", "rate", counterIn(settings.rate), rates))}
        {card("walk-lengths", focus("Lane of the histogram"))}
        {card("walk-cycles", focus("Lane of the heat map"))}
      </div>
      {embedded && <ChartEmbedDialog name={embedded} onClose={() => setEmbedded(undefined)} />}
    </div>
  );
}

function Findings({ plan: { sweep } }: { plan: Plan }): ReactElement {
  const counter = counterIn(useLabSettings().counter);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
    <section className="scrolls aside" aria-label="Where the ranking flips" tabIndex={0}>
      <h3 className="eyebrow">Where the ranking flips</h3>
      {sweep && sweepChart(sweep, counter, answerFor)[1].map((text) => <p key={text}>{text}</p>)}
    </section>
  );
}
