// Whole runs, from the first operation to the last.

import type { RunHandle, ScenarioHandle } from "../../wasm-core/pkg/pagewalk_core.js";
import { ask, call } from "./core.ts";
import { InputError } from "./errors.ts";
import type { Diagnostic, Event, LaneInfo, Mapping, Outcome, Progress, Report, TraceSummary } from "./generated.ts";
import type { Pace } from "./pace.ts";
import { type Finder, TraceStore } from "./trace-store.ts";

export interface RunOptions {
  /** Labels or scheme names. The default is the scenario's own lanes. */
  lanes?: string[];
  /** Whether to collect how each access ended. */
  accesses?: boolean;
  /** Whether to list the running address space at the end. */
  mappings?: boolean;
  /** Runs only the first lane. */
  first?: boolean;
  find?: Finder;
  /** Runs that share one read each trace only once. */
  traceStore?: TraceStore;
  pace?: Pace;
  onTraces?: (traces: TraceSummary[]) => void | Promise<void>;
  onLane?: (lane: LaneInfo) => void | Promise<void>;
  /** With it, a lane that is refused is left out, and the others still run. */
  onRefusal?: (refusal: Refusal) => void | Promise<void>;
  /** Hears of every step. Without it, a run only counts, which is far faster. */
  onAction?: (events: Event[], say: string | null, lane: LaneInfo) => void | Promise<void>;
}

export interface Refusal {
  label: string;
  scheme: string;
  diagnostic: Diagnostic;
}

export interface LaneResult extends Report {
  accesses?: Outcome[];
  mappings?: Mapping[];
}

type Recording = [Progress, [say: string | null, events: Event[]][]];

/** Lanes run one after another, so that only one machine is in memory. */
export async function runScenario(text: string, options: RunOptions = {}): Promise<LaneResult[]> {
  const traceStore = options.traceStore ?? new TraceStore();
  const scenario = await traceStore
    .open(text, options.lanes ?? [], options.find, options.pace)
    .finally(() => options.traceStore ?? traceStore.free());
  try {
    await options.onTraces?.(ask(() => scenario.traces()));
    const results: LaneResult[] = [];
    for (let lane = 0; lane < (options.first ? 1 : scenario.laneCount); lane++) {
      try {
        const run = call(() => scenario.run(lane));
        results.push(await runLane(run, options).finally(() => run.free()));
      } catch (error) {
        if (!(error instanceof InputError && options.onRefusal)) throw error;
        const [label, scheme] = JSON.parse(scenario.outline())[1][lane];
        await options.onRefusal({ label, scheme, diagnostic: error.diagnostic });
      }
    }
    return results;
  } finally {
    scenario.free();
  }
}

async function runLane(run: RunHandle, options: RunOptions): Promise<LaneResult> {
  const lane = ask<LaneInfo>(() => run.lane());
  await options.onLane?.(lane);
  const accesses: Outcome[] = [];
  for (let done = false; !done; ) {
    const [progress, actions] = slice(run, options);
    for (const [say, events] of actions) {
      await options.onAction?.(events, say, lane);
      if (options.accesses) accesses.push(...events.flatMap((event) => (event.kind === "done" ? [event.outcome] : [])));
    }
    done = progress.done;
    await options.pace?.({ done: progress.action, total: progress.actions });
  }
  const report = ask<Report>(() => run.report());
  const mappings = options.mappings && { mappings: ask<Mapping[]>(() => run.mappings()) };
  return { ...report, ...(options.accesses && { accesses }), ...mappings };
}

function slice(run: RunHandle, { accesses, onAction }: RunOptions): Recording {
  return accesses || onAction ? ask(() => run.record(onAction !== undefined)) : [ask(() => run.count(Infinity)), []];
}

/** Sets the first lane up for `task`, and then frees the scenario. */
export function withFirstLane<T>(scenario: ScenarioHandle, task: (run: RunHandle) => T): T {
  let run: RunHandle | undefined;
  try {
    run = call<RunHandle>(() => scenario.run(0));
    return task(run);
  } finally {
    run?.free();
    scenario.free();
  }
}
