import { dirname, isAbsolute, join } from "node:path";
import { InputError, plainDiagnostic } from "../lib/engine/errors.ts";
import type { Diagnostic, LaneInfo, TraceSummary } from "../lib/engine/generated.ts";
import { type LaneResult, type RunOptions, runScenario } from "../lib/engine/runs.ts";
import { describeTrace, needsTelling } from "../lib/scenario/import/kinds.ts";
import { besideScenario, readText } from "./files.ts";
import { failWith, report, Status } from "./output.ts";
import { ProgressLine } from "./progress.ts";

/** The place may be in one of the scenario's traces. */
export async function reportRefusal(file: string, diagnostic: Diagnostic): Promise<void> {
  const trace = diagnostic.file;
  await report(
    trace === undefined ? file : isAbsolute(trace) ? trace : join(dirname(file), trace),
    "error",
    diagnostic,
  );
  failWith(Status.badInput);
}

/** Reports bad input and sets the exit status, in which case there is no result. */
export async function reporting<T>(file: string, task: (progress: ProgressLine) => Promise<T>): Promise<T | undefined> {
  const progress = new ProgressLine();
  try {
    return await task(progress).finally(() => progress.clear());
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    await reportRefusal(file, error.diagnostic);
    return undefined;
  }
}

export function runFile(file: string, options: RunOptions = {}): Promise<LaneResult[] | undefined> {
  return reporting(file, async (progress) => {
    const warned = new Set<string>();
    const onLane = async (lane: LaneInfo): Promise<void> => {
      progress.subject = lane.label;
      for (const warning of lane.warnings.filter(({ message }) => !warned.has(message))) {
        warned.add(warning.message);
        await report(file, "warning", warning);
      }
      await options.onLane?.(lane);
    };
    const onTraces = async (traces: TraceSummary[]): Promise<void> => {
      for (const trace of traces.filter(needsTelling)) {
        const hint = 'If that is wrong, set the trace\'s "dialect", "columns", "base" or "fetches".';
        await report(file, "warning", plainDiagnostic(`"${trace.file}" was read as ${describeTrace(trace)}.`, hint));
      }
    };
    const pace = options.onAction ? undefined : progress.pace;
    return runScenario(await readText(file), { ...options, find: besideScenario(file), pace, onLane, onTraces });
  });
}
