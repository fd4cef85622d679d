// Telling when a result says more about a cold start than about its scheme.
import type { JsonValue } from "../engine/generated.ts";
import { listIn, objectIn } from "../engine/json.ts";
import type { Result } from "../engine/results.ts";
import type { SampledRun } from "../engine/run-sampler.ts";

/** Below this a program is a demonstration, and no measurement. */
const leastAccesses = 1000;

/** The share of the cycles that went on exits to fill tables for pages which the guest never changed. */
export function coldFillShare({
  counters,
  breakdowns: { vmExits, tableWrites, cycles },
}: Pick<Result, "counters" | "breakdowns">): number {
  const fills = (vmExits.fill ?? 0) + (vmExits.dirty ?? 0) + (vmExits.backing ?? 0);
  const changes = counters.guestFaults + (tableWrites.guest ?? 0) + counters.evictions + counters.pagesCopied;
  if (counters.accesses < leastAccesses || counters.modeSwitches > 0 || fills <= 2 * changes) return 0;
  return ((cycles.emulatingExit ?? 0) * fills) / (fills + (vmExits.tableWrite ?? 0)) / counters.cycles;
}

/** The share of the cycles that a run would be spared at the pace of its last fifth. */
function slowStartShare({ counters, samples }: SampledRun): number {
  const [late, end] = [samples[Math.floor(samples.length * 0.8)], samples.at(-1)];
  if (!late || !end || late.resets !== end.resets || counters.accesses < leastAccesses) return 0;
  const pace = (counters.cycles - late.counters.cycles) / (counters.accesses - late.counters.accesses);
  return 1 - (pace * counters.accesses) / counters.cycles || 0;
}

export interface WarmUp {
  share: number;
  /** The key that would take it out. */
  remedy: "steadyState" | "warmUp";
}

/** None unless most of the run's cycles are warm-up. A program with phases may start slowly by design. */
export function warmUpIn(run: SampledRun, document: JsonValue): WarmUp | undefined {
  const program = listIn(objectIn(document).program).map(objectIn);
  const [fills, start] = [
    coldFillShare(run),
    program.length === 1 && program[0]?.op === "workload" ? slowStartShare(run) : 0,
  ];
  if (fills > 0.5) return { share: fills, remedy: "steadyState" };
  return start > 0.5 ? { share: start, remedy: "warmUp" } : undefined;
}

export function warmUpText(label: string, { share, remedy }: WarmUp): string {
  const cause = remedy === "steadyState" ? "exits that fill tables at a page’s first touch" : "a slow start";
  return `Under ${label}, this result is mostly warm-up: ${Math.floor(100 * share)}% of the cycles go on ${cause}.`;
}
