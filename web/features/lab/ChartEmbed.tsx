// One of Lab's charts, alone in a frame. It runs only what that chart needs.

import type { ReactElement } from "react";
import { diagnosticOf, refuse, settled } from "../../../lib/engine/errors.ts";
import { chartOf, jobsFor } from "../../../lib/lab/charts.ts";
import { type Job, type Plan, planOf, planSweep } from "../../../lib/lab/plan.ts";
import { hashOf } from "../../../lib/scenario/links.ts";
import { inputOf } from "../../../lib/scenario/source.ts";
import { type ChartName, chartNames, type LabSettings } from "../../../lib/scenario/view.ts";
import { lookIn } from "../../../lib/slides/look.ts";
import { pageAddress } from "../../panels/cautions.ts";
import { RunStatus } from "../../panels/RunStatus.tsx";
import { follow, keysIn } from "../../state/following.ts";
import { schemes } from "../../state/opening-example.ts";
import { answerFor, useRuns } from "../../state/runs.ts";
import { startEngine } from "../../state/workers/client.ts";
import { Plot } from "../../ui/ChartCard.tsx";
import { applyTheme } from "../../ui/theme.ts";
import "../../ui/styles/charts.css";

interface Props {
  name: ChartName;
  plan: Plan;
  jobs: Job[];
  settings: LabSettings;
  appLink: string;
}

export async function chartEmbed(): Promise<ReactElement> {
  addEventListener("hashchange", () => location.reload());
  try {
    const keys = keysIn(location.hash);
    applyTheme(lookIn(Object.fromEntries(keys)).theme);
    const name =
      chartNames.find((known) => known === keys.get("chart")) ??
      refuse("There is no such chart.", `Use one of: ${chartNames.join(", ")}.`);
    const [{ source, view }, core] = await Promise.all([follow(location.hash, location.href), startEngine()]);
    const [outline, settings] = [settled(await core.sampler.outline(inputOf(source))), view.lab ?? {}];
    core.stop();
    const plan = { ...planOf(source, outline), sweep: planSweep(source, outline, schemes, settings) };
    const appLink = pageAddress() + hashOf(source, { ...view, screen: "Lab" });
    return <ChartEmbed name={name} plan={plan} jobs={jobsFor(name, plan)} settings={settings} appLink={appLink} />;
  } catch (error) {
    const { message, hint } = diagnosticOf(error);
    return <p className="splash" role="alert">{`${message} ${hint}`}</p>;
  }
}

function ChartEmbed({ name, plan, jobs, settings, appLink }: Props): ReactElement {
  const state = useRuns(jobs);
  const chart = chartOf(name, plan, settings, answerFor);
  const refused = jobs.find((job) => answerFor(job)?.diagnostic);
  return (
    <main className="chart chart-embed">
      <div className="toolbar">
        <h1>{chart?.title ?? "Pagewalk"}</h1>
        {jobs.some((job) => !answerFor(job)) && <RunStatus jobs={jobs} state={state} />}
        <a href={appLink} target="_blank" rel="noreferrer">
          Open in Pagewalk
        </a>
      </div>
      {chart && <Plot chart={chart} />}
      {refused && <small>{`${refused.lane}: ${answerFor(refused)?.diagnostic?.message}`}</small>}
    </main>
  );
}
