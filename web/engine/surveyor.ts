// Whole runs for charts: the counts at many points along the program.
import { memoryBytes, type RunHandle } from "../../wasm-core/pkg/pagewalk_core.js";
import { ask, call } from "./core.ts";
import type { Breakdowns, Counters, Progress, Reading } from "./generated.ts";
import { type Pace, Pacer } from "./pace.ts";
import { type Answer, answer } from "./problems.ts";
import { type Input, Shelf } from "./shelf.ts";

export type Waypoint = Omit<Reading, "breakdowns">;

export interface Survey {
  counters: Counters;
  breakdowns: Breakdowns;
  /** Evenly spaced, from before the first action to after the last. */
  waypoints: Waypoint[];
  /** For each length of walk, and each site, an action shortly before the first that the counts include. */
  walksFrom: Record<number, number>;
  sitesFrom: Record<number, number>;
}

const stretches = 100;

export class Surveyor extends Pacer {
  readonly #shelf = new Shelf();

  heldBytes(): number {
    return memoryBytes();
  }

  survey(input: Input, lane: string): Promise<Answer<Survey>> {
    return answer(async () => {
      const pace = this.pace();
      const scenario = await this.#shelf.openInput(input, [lane], pace);
      try {
        const run = call(() => scenario.run(0));
        return await survey(run, scenario.actions, pace).finally(() => run.free());
      } finally {
        scenario.free();
      }
    });
  }
}

async function survey(run: RunHandle, actions: number, pace: Pace): Promise<Survey> {
  let { breakdowns, ...latest } = ask<Reading>(() => run.reading());
  let [walksFrom, sitesFrom]: [Survey["walksFrom"], Survey["sitesFrom"]] = [{}, {}];
  const [waypoints, count] = [[latest], Math.min(actions, stretches)];
  for (let stretch = 1; stretch <= count; stretch++) {
    const [before, end] = [latest, Math.round((actions * stretch) / count)];
    for (let done = before.action; done < end; ) {
      done = ask<Progress>(() => run.count(end)).action;
      await pace({ done, total: actions, bytes: memoryBytes() });
    }
    ({ breakdowns, ...latest } = ask<Reading>(() => run.reading()));
    waypoints.push(latest);
    if (latest.resets > before.resets) [walksFrom, sitesFrom] = [{}, {}];
    for (const length of Object.keys(breakdowns.walkLengths)) walksFrom[Number(length)] ??= before.action;
    for (const { site } of breakdowns.sites) sitesFrom[site] ??= before.action;
  }
  return { counters: latest.counters, breakdowns, waypoints, walksFrom, sitesFrom };
}
