import { greatest } from "d3-array";
import { type ReactElement, useMemo, useState } from "react";
import { Picker } from "../charts/ChartCard.tsx";
import { Refused } from "../engine/problems.ts";
import { AddLane, LaneButtons, Swatch, useLaneSetUp } from "../lanes/LaneControls.tsx";
import { RunStatus } from "../lanes/RunStatus.tsx";
import { finished, surveys, useLaneJobs, useSurveys } from "../lanes/surveys.ts";
import { Dialog } from "../shell/Dialog.tsx";
import { TroubleBanner } from "../shell/TroubleBanner.tsx";
import { useWalk } from "../walk/context.ts";
import { CostsPage } from "../walk/inspectors/CountersPage.tsx";
import { workText } from "../walk/Track.tsx";
import { Exports } from "./Exports.tsx";
import { SweepForm, WorkloadForm } from "./Forms.tsx";
import { HeatMap } from "./HeatMap.tsx";
import { SweepChart } from "./SweepChart.tsx";
import { covers, planSweep, type Sweep } from "./sweeps.ts";
import { CountersByScheme, RatesOverTime } from "./Totals.tsx";
import { WalkLengths } from "./WalkLengths.tsx";
import "../styles/charts.css";
import "../styles/lab.css";

/** A sweep outlives a visit to Walk, though not a change of scenario. */
let remembered: Sweep | undefined;

export default function LabScreen(): ReactElement {
  const { store, source, overview, progress } = useWalk();
  const [latest, setLatest] = useState(remembered);
  const [refusal, setRefusal] = useState<string>();
  const [focus, setFocus] = useState<string>();
  const [pricing, setPricing] = useState(false);
  const [setUp, dialog] = useLaneSetUp();
  const laneJobs = useLaneJobs();
  const sweep = latest && covers(latest, source) ? latest : undefined;
  const jobs = useMemo(() => [...laneJobs, ...(sweep?.jobs.flat() ?? [])], [laneJobs, sweep]);
  const state = useSurveys(jobs);

  const startSweep = (key: string, values: string): void => {
    try {
      remembered = planSweep(source, overview, store.schemes, key, values);
      setLatest(remembered);
      setRefusal(undefined);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      setRefusal(`${error.problem.message} ${error.problem.hint}`);
    }
  };
  const editPrices = async (): Promise<void> => setPricing(await store.open(source));
  const lanes = finished(laneJobs);
  const focused = lanes.find(({ label }) => label === focus) ?? greatest(lanes, ({ counters }) => counters.references);
  const picker = (name: string): ReactElement => (
    <Picker
      name={name}
      value={focused?.label ?? ""}
      choices={lanes.map(({ label }) => [label, label])}
      onChange={setFocus}
    />
  );
  return (
    <main className="sheet lab" style={{ "--lanes": laneJobs.length } as object}>
      <TroubleBanner />
      <section className="card scrolls controls" aria-label="Experiment">
        <div>
          <div className="toolbar">
            <h2>Lanes</h2>
            <AddLane />
          </div>
          {laneJobs.map((job, number) => (
            <div key={job.lane} className="lane">
              <Swatch number={number} />
              <span title={job.lane}>{job.lane}</span>
              <LaneButtons label={job.lane} setUp={setUp} />
              {surveys.answerFor(job)?.problem && <small>{surveys.answerFor(job)?.problem?.message}</small>}
            </div>
          ))}
          <RunStatus jobs={jobs} state={state} />
          {progress && (
            <button
              type="button"
              className="link"
              onClick={() => store.cancel()}
            >{`${workText(progress)}. Stop`}</button>
          )}
        </div>
        <WorkloadForm />
        <div>
          <SweepForm initial={latest} onSweep={startSweep} />
          {refusal && <p role="alert">{refusal}</p>}
        </div>
        <div className="toolbar exports">
          {" "}
          <button type="button" onClick={editPrices}>
            Prices
          </button>
          <Exports jobs={laneJobs} sweep={sweep} />
        </div>
      </section>
      <div className="scrolls charts">
        {sweep && <SweepChart sweep={sweep} />}
        <CountersByScheme lanes={lanes} />
        <RatesOverTime lanes={lanes} />
        {focused && <WalkLengths lane={focused} picker={picker("Lane of the histogram")} />}
        {focused && <HeatMap lane={focused} picker={picker("Lane of the heat map")} />}
      </div>
      {dialog}
      {pricing && (
        <Dialog title="Cycles are a model: counts times these prices" onClose={() => setPricing(false)}>
          <CostsPage spent={false} />
        </Dialog>
      )}
    </main>
  );
}
