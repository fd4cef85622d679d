import { listSchemes } from "../lib/engine/core.ts";
import { refuse, settled } from "../lib/engine/errors.ts";
import { RunSampler } from "../lib/engine/run-sampler.ts";
import { chartOf, jobsFor } from "../lib/lab/charts.ts";
import { laneCalled, planOf, planSweep } from "../lib/lab/plan.ts";
import type { ChartName, LabSettings } from "../lib/scenario/view.ts";
import { chartSaver } from "./chart-files.ts";
import { runAll } from "./jobs.ts";
import { reporting, reportRefusal } from "./scenario-file.ts";
import { sourceIn } from "./source-file.ts";

interface Flags extends LabSettings {
  chart?: ChartName;
  out: string;
  force?: boolean;
}

export async function chart(file: string, { chart: asked, out, force, ...given }: Flags): Promise<void> {
  await reporting(file, async (progress) => {
    const [save, source] = [chartSaver(out, force), await sourceIn(file)];
    const outline = settled(await new RunSampler().outline(source));
    const lane = (label?: string): string | undefined => label && laneCalled(label, outline.lanes);
    const { counter } = given;
    const settings = { ...given, total: counter, rate: counter, base: lane(given.base), focus: lane(given.focus) };
    const plan = { ...planOf(source, outline), sweep: planSweep(source, outline, listSchemes(), settings) };
    const name = asked ?? (plan.sweep ? "sweep" : plan.workloads.length > 0 ? "run-time" : "counters");
    const jobs = jobsFor(name, plan);
    const answerFor = await runAll(jobs, file, progress);
    progress.clear();
    const refusals = new Map(jobs.map((job) => [`${job.lane} ${answerFor(job)?.diagnostic?.message}`, job]));
    for (const job of refusals.values()) {
      const diagnostic = answerFor(job)?.diagnostic;
      // A varied scenario is no file, so its lines mean nothing.
      if (diagnostic)
        await reportRefusal(
          file,
          job.text === source.text ? diagnostic : { ...diagnostic, path: job.lane, line: null },
        );
    }
    const drawn = jobs.some((job) => answerFor(job)?.value) && chartOf(name, plan, settings, answerFor);
    await save([[drawn || refuse("No run has ended, so there is no chart.", "Mend what is refused above."), name]]);
  });
}
