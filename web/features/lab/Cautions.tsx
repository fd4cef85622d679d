import type { ReactNode } from "react";
import { type JsonObject, listIn, objectIn } from "../../../lib/engine/json.ts";
import { finished, type Plan, workloadsIn } from "../../../lib/lab/plan.ts";
import { type WarmUp, warmUpIn, warmUpText } from "../../../lib/lab/warm-up.ts";
import { withMachineKey } from "../../../lib/scenario/documents.ts";
import { editScenario } from "../../state/editing.ts";
import { answerFor } from "../../state/runs.ts";
import { useOverview } from "../../state/session.ts";

/** Each program that is one workload first runs as long again, uncounted. */
function withWarmUps(owner: JsonObject): JsonObject {
  const [only, ...others] = listIn(owner.program).map(objectIn);
  const warmUp = Number(only?.count) + Number(only?.warmUp ?? 0);
  return {
    ...owner,
    ...(only?.op === "workload" && others.length === 0 && { program: [{ ...only, warmUp: warmUp || 1_000_000 }] }),
    ...(owner.workloads && { workloads: workloadsIn(owner).map(withWarmUps) }),
  };
}

function mend({ remedy }: WarmUp): void {
  editScenario((now) =>
    remedy === "steadyState" ? withMachineKey(now, ["steadyState"], true) : withWarmUps(objectIn(now.document)),
  );
}

/** The first run that is mostly warm-up, and the first workload that a lane has refused. */
export function Cautions({ plan }: { plan: Plan }): ReactNode {
  const { document } = useOverview();
  const programs = [
    { jobs: plan.lanes, document, place: "" },
    ...plan.workloads.map(({ name, jobs }, number) => ({
      jobs,
      document: { ...objectIn(document), ...workloadsIn(document)[number] },
      place: ` on ${name}`,
    })),
  ];
  const [cold] = programs.flatMap(({ jobs, document, place }) =>
    finished(jobs, answerFor).flatMap((lane) => {
      const warmUp = warmUpIn(lane, document);
      return warmUp ? [{ ...warmUp, text: warmUpText(lane.label + place, warmUp) }] : [];
    }),
  );
  const [refusal] = programs.slice(1).flatMap(({ jobs, place }) =>
    jobs.flatMap((job) => {
      const diagnostic = answerFor(job)?.diagnostic;
      return diagnostic ? [`${job.lane}${place} has no bar. ${diagnostic.message} ${diagnostic.hint}`] : [];
    }),
  );
  return (
    <>
      {cold && (
        <div className="card lab-caution">
          <p role="status">{cold.text}</p>
          <button type="button" onClick={() => mend(cold)}>
            {cold.remedy === "steadyState" ? "Start in a steady state" : "Warm up first"}
          </button>
        </div>
      )}
      {refusal && (
        <p className="card lab-caution" role="status">
          {refusal}
        </p>
      )}
    </>
  );
}
