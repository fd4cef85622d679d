// What lies under the lanes: their costs so far, and what each scheme demands.

import { max } from "d3-array";
import type { ReactElement } from "react";
import type { Part } from "../../../lib/charts/chart.ts";
import { causeBars, causes, cyclesUnit } from "../../../lib/lab/causes.ts";
import { finished, type Job } from "../../../lib/lab/plan.ts";
import { partName } from "../../../lib/text/terms.ts";
import { RunStatus } from "../../panels/RunStatus.tsx";
import { schemes } from "../../state/opening-example.ts";
import { answerFor, useRuns } from "../../state/runs.ts";
import { useOverview } from "../../state/session.ts";
import { ChartCard } from "../../ui/ChartCard.tsx";
import type { Stopped } from "./lockstep.ts";

export function CyclesByCause({ lanes }: { lanes: Stopped[] }): ReactElement {
  const chart = {
    bars: causeBars(lanes.map(({ label, number, snapshot }) => ({ label, number, breakdowns: snapshot.breakdowns }))),
    parts: causes,
    unit: cyclesUnit,
  };
  return <ChartCard chart={{ kind: "bars", title: "Where the cycles went so far", ...chart }} />;
}

export function CyclesAlong({
  jobs,
  action,
  jump,
}: {
  jobs: Job[];
  action: number;
  jump(action: number): void;
}): ReactElement {
  const overview = useOverview();
  const state = useRuns(jobs);
  const series = finished(jobs, answerFor).map(({ label, number, samples }) => ({
    label,
    number,
    points: samples.map(({ action, counters }) => ({
      x: action,
      value: counters.cycles,
      onPress: () => jump(Math.max(0, action - 1)),
    })),
  }));
  const chart = { series, xTitle: "operations and accesses", yTitle: cyclesUnit, xEnd: overview.actions };
  return (
    <ChartCard
      chart={{
        kind: "lines",
        title: "Cycles along the program: click to jump",
        ...chart,
        marks: [[action + 1, action + 1]],
      }}
      controls={(state.running.length > 0 || state.stopped) && <RunStatus jobs={jobs} state={state} />}
    />
  );
}

export function TableMemory({ lanes }: { lanes: Stopped[] }): ReactElement {
  const most = max(lanes, ({ snapshot }) => snapshot.counters.tableBytes) ?? 0;
  const [unit, bytes] = most < 2 ** 23 ? ["KiB", 2 ** 10] : ["MiB", 2 ** 20];
  const held = lanes.map(({ snapshot }) => snapshot.breakdowns.tableBytes);
  // The first three colours are those of these tables in every picture.
  const keys = [...new Set(["guest", "host", "shadow", ...held.flatMap(Object.keys)])];
  const parts = keys.map((key, number): Part => [key, partName(key), number]);
  const bars = lanes.map(({ label }, lane) => ({
    label,
    parts: Object.fromEntries(keys.map((key) => [key, (held[lane]?.[key] ?? 0) / bytes])),
  }));
  return <ChartCard chart={{ kind: "bars", title: "Table memory now", bars, parts, unit }} />;
}

export function Demands({ lanes }: { lanes: Stopped[] }): ReactElement {
  const shown = [...new Set(lanes.map(({ info }) => info.scheme))].flatMap((scheme) =>
    schemes.filter(({ name }) => name === scheme),
  );
  return (
    <section className="card demands prose" aria-label="What each scheme asks">
      <h2>What each scheme asks</h2>
      <table>
        <thead>
          <tr>
            <th>scheme</th>
            <th>of hardware</th>
            <th>of the guest</th>
            <th>of the hypervisor</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ name, asks: [hardware, guest, hypervisor] }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>{hardware}</td>
              <td>{guest}</td>
              <td>{hypervisor}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
