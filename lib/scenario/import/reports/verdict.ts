// Walks a report's access, and says why it ends as it does, and whether the report agrees.

import type { Event, LaneInfo } from "../../../engine/generated.ts";
import { runScenario } from "../../../engine/runs.ts";
import type { Conversion } from "../lines.ts";
import { hex } from "../lines.ts";

const unmodelled =
  "An entry may have changed since, or the cause is one that Pagewalk lacks: SMEP, SMAP, PAN, a protection key or a bus error.";

export async function verdictOn({ scenario, report = {} }: Conversion): Promise<{ reason: string; remarks: string[] }> {
  const seen: [Event[], LaneInfo][] = [];
  await runScenario(JSON.stringify(scenario), { onAction: (steps, _, info) => void seen.push([steps, info]) });
  const [events = [], lane] = seen[0] ?? [];
  const fault = events.find((event) => event.kind === "fault");
  const outcome = events.find((event) => event.kind === "done")?.outcome;
  const { code, mask = -1n, claim } = report;
  const own = fault && "errorCode" in fault ? BigInt(fault.errorCode) : undefined;
  const remarks: string[] = [];
  if (code !== undefined && (own === undefined || ((own ^ code) & mask) !== 0n))
    remarks.push(
      `The report prints the code ${hex(code)}, but these entries give ${own === undefined ? "no page fault" : hex(own)}. ${unmodelled}`,
    );
  if (claim && fault?.fault !== claim)
    remarks.push(
      `The report names ${claim === "ept-misconfiguration" ? "a misconfiguration" : "a general-protection fault"}, but that is not what this walk finds.`,
    );

  if (outcome && "physical" in outcome)
    return { reason: `The entries allow the access, which reaches ${outcome.physical}.`, remarks };
  if (!fault?.blame) return { reason: "The address is not canonical, so it faults before any entry is read.", remarks };
  const { layer, level } = fault.blame.entry;
  const name = (layer === "host" ? lane?.host : lane?.guest)?.levelNames.at(-level);
  return {
    reason: `It faults because the ${layer === "host" ? "host’s " : ""}${name} entry ${fault.blame.reason}.`,
    remarks,
  };
}
