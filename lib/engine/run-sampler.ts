// Whole runs for charts: the counts at many points along the program.
import { memoryBytes, type RunHandle } from "../../wasm-core/pkg/pagewalk_core.js";
import { ask, call } from "./core.ts";
import { type Answer, answer } from "./errors.ts";
import type { Breakdowns, Counters, Overview, Progress, Reading } from "./generated.ts";
import { type Pace, Pacer } from "./pace.ts";
import { type Input, TraceStore } from "./trace-store.ts";

export type CounterSample = Omit<Reading, "breakdowns">;

export interface SampledRun {
  counters: Counters;
  breakdowns: Breakdowns;
  /** Evenly spaced, from before the first action to after the last. */
  samples: CounterSample[];
  /** For each length of walk, and each site, an action shortly before the first that the counts include. */
  walksFrom: Record<number, number>;
  sitesFrom: Record<number, number>;
}

const stretches = 100;

export class RunSampler extends Pacer {
  readonly #traceStore = new TraceStore();

  heldBytes(): number {
    return memoryBytes();
  }

  /** The scenario's document and its lanes, with none of them booted. */
  outline(input: Input): Promise<Answer<Pick<Overview, "document" | "lanes">>> {
    return answer(async () => {
      const scenario = await this.#traceStore.openInput(input, [], this.pace());
      const [document, lanes] = JSON.parse(scenario.outline());
      scenario.free();
      return { document, lanes };
    });
  }

  sample(input: Input, lane: string): Promise<Answer<SampledRun>> {
    return answer(async () => {
      const pace = this.pace();
      const scenario = await this.#traceStore.openInput(input, [lane], pace);
      try {
        const run = call(() => scenario.run(0));
        return await sample(run, scenario.actions, pace).finally(() => run.free());
      } finally {
        scenario.free();
      }
    });
  }
}

async function sample(run: RunHandle, actions: number, pace: Pace): Promise<SampledRun> {
  let { breakdowns, ...latest } = ask<Reading>(() => run.reading());
  let [walksFrom, sitesFrom]: [SampledRun["walksFrom"], SampledRun["sitesFrom"]] = [{}, {}];
  const [samples, count] = [[latest], Math.min(actions, stretches)];
  for (let stretch = 1; stretch <= count; stretch++) {
    const [before, end] = [latest, Math.round((actions * stretch) / count)];
    for (let done = before.action; done < end; ) {
      done = ask<Progress>(() => run.count(end)).action;
      await pace({ done, total: actions, bytes: memoryBytes() });
    }
    ({ breakdowns, ...latest } = ask<Reading>(() => run.reading()));
    samples.push(latest);
    if (latest.resets > before.resets) [walksFrom, sitesFrom] = [{}, {}];
    for (const length of Object.keys(breakdowns.walkLengths)) walksFrom[Number(length)] ??= before.action;
    for (const { site } of breakdowns.sites) sitesFrom[site] ??= before.action;
  }
  return { counters: latest.counters, breakdowns, samples, walksFrom, sitesFrom };
}
