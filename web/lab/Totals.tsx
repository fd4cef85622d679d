// Charts of all the lanes: their counters at the end, and their rates along the way.
import { pairs } from "d3-array";
import { type ReactElement, useState } from "react";
import { Bars, barsTable, type Part } from "../charts/Bars.tsx";
import { ChartCard, Picker } from "../charts/ChartCard.tsx";
import { seriesColour } from "../charts/frame.tsx";
import { Lines, linesTable, type Point } from "../charts/Lines.tsx";
import type { Counters } from "../engine/generated.ts";
import { causeBars, causes, cyclesUnit } from "../lanes/causes.ts";
import type { Surveyed } from "../lanes/surveys.ts";
import { counterTerms } from "../narration/terms.ts";
import { useWalk } from "../walk/context.ts";
import { useVisit } from "./visits.ts";

export type CounterName = keyof Counters;

export const counterChoices = Object.entries(counterTerms).map(([name, [label]]): [CounterName, string] => [
  name as CounterName,
  label,
]);

export function unitOf(name: CounterName): string {
  return name === "tableBytes"
    ? "bytes"
    : counterTerms[name][0].replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
}

export function CountersByScheme({ lanes }: { lanes: Surveyed[] }): ReactElement {
  const [name, setName] = useState<CounterName>("cycles");
  const visit = useVisit();
  const pressable = lanes.map((lane) => ({ ...lane, onPress: () => visit(lane.job) }));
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
      controls={<Picker name="Counter" value={name} choices={counterChoices} onChange={setName} />}
      table={() => barsTable(chart)}
    >
      <Bars {...chart} />
    </ChartCard>
  );
}

export function RatesOverTime({ lanes }: { lanes: Surveyed[] }): ReactElement {
  const { overview } = useWalk();
  const [name, setName] = useState<CounterName>("cycles");
  const visit = useVisit();
  const per = ["cycles", "references", "sequentialReferences", "tagChecks"].includes(name) ? 1 : 1000;
  const series = lanes.map(({ label, number, waypoints, job }) => ({
    label,
    number,
    points: pairs(waypoints).flatMap(([before, { action, resets, counters }]): Point[] => {
      const gain = (name: CounterName): number =>
        counters[name] - (resets === before.resets ? before.counters[name] : 0);
      return gain("accesses") > 0
        ? [{ x: action, value: (per * gain(name)) / gain("accesses"), onPress: () => visit(job, action - 1) }]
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
      controls={<Picker name="Rate" value={name} choices={choices} onChange={setName} />}
      table={() => linesTable(chart)}
    >
      <Lines {...chart} mayBeLog />
    </ChartCard>
  );
}
