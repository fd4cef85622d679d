// Charts of all the lanes: their counters at the end, and their rates along the way.

import { pairs } from "d3-array";
import type { ReactElement } from "react";
import { counterTerms } from "../../../lib/text/terms.ts";
import { causeBars, causes, cyclesUnit } from "../../panels/causes.ts";
import type { CounterName } from "../../state/lab.ts";
import { useLab } from "../../state/lab.ts";
import type { SampledLane } from "../../state/runs.ts";
import { useOverview } from "../../state/session.ts";
import { Bars, barsTable, type Part } from "../../ui/charts/Bars.tsx";
import { ChartCard } from "../../ui/charts/ChartCard.tsx";
import { seriesColour } from "../../ui/charts/frame.tsx";
import { Lines, linesTable, type Point } from "../../ui/charts/Lines.tsx";
import { Picker } from "../../ui/Picker.tsx";
import { visitRun } from "./visits.ts";

export const counterChoices = Object.entries(counterTerms).map(([name, [label]]): [CounterName, string] => [
  name as CounterName,
  label,
]);

export function unitOf(name: CounterName): string {
  return name === "tableBytes"
    ? "bytes"
    : counterTerms[name][0].replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
}

export function CountersByScheme({ lanes }: { lanes: SampledLane[] }): ReactElement {
  const name = useLab((state) => state.total);
  const pressable = lanes.map((lane) => ({ ...lane, onPress: () => visitRun(lane.job) }));
  const bars = pressable.map(({ label, number, counters, onPress }) => ({
    label,
    parts: { [name]: counters[name] },
    colour: seriesColour(number),
    onPress,
  }));
  const chart =
    name === "cycles"
      ? { bars: causeBars(pressable), parts: causes, unit: cyclesUnit }
      : { bars, parts: [[name, counterTerms[name][0], ""]] as Part[], unit: unitOf(name) };
  return (
    <ChartCard
      title="Counters by scheme"
      controls={
        <Picker name="Counter" value={name} choices={counterChoices} onChange={(total) => useLab.setState({ total })} />
      }
      table={() => barsTable(chart)}
    >
      <Bars {...chart} />
    </ChartCard>
  );
}

export function RatesOverTime({ lanes }: { lanes: SampledLane[] }): ReactElement {
  const overview = useOverview();
  const name = useLab((state) => state.rate);
  const per = ["cycles", "references", "sequentialReferences", "tagChecks"].includes(name) ? 1 : 1000;
  const series = lanes.map(({ label, number, samples, job }) => ({
    label,
    number,
    points: pairs(samples).flatMap(([before, { action, resets, counters }]): Point[] => {
      const gain = (name: CounterName): number =>
        counters[name] - (resets === before.resets ? before.counters[name] : 0);
      return gain("accesses") > 0
        ? [{ x: action, value: (per * gain(name)) / gain("accesses"), onPress: () => visitRun(job, action - 1) }]
        : [];
    }),
  }));
  const chart = {
    series,
    xTitle: "operations and accesses",
    yTitle: `${unitOf(name)} per ${per === 1 ? "access" : "1,000 accesses"}`,
    xEnd: overview.actions,
  };
  const choices = counterChoices.filter(([name]) => name !== "accesses" && name !== "tableBytes");
  return (
    <ChartCard
      title="Rates over time"
      controls={<Picker name="Rate" value={name} choices={choices} onChange={(rate) => useLab.setState({ rate })} />}
      table={() => linesTable(chart)}
    >
      <Lines {...chart} mayBeLog />
    </ChartCard>
  );
}
