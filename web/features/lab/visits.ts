// From a press on a chart to Walk.
import { type JsonObject, numberOrText } from "../../../lib/engine/json.ts";
import { last } from "../../../lib/engine/place.ts";
import type { StepQuery } from "../../../lib/engine/session.ts";
import type { Presses } from "../../../lib/lab/charts.ts";
import { type Job, type Plan, withWorkload, workloadsIn } from "../../../lib/lab/plan.ts";
import { patched } from "../../../lib/scenario/patch.ts";
import { asOwn } from "../../../lib/scenario/revise.ts";
import { variedThroughout } from "../../../lib/scenario/sweep.ts";
import { visit } from "../../state/opening.ts";
import { schemes } from "../../state/opening-example.ts";
import { useSession } from "../../state/session.ts";

function visitRun(job: Job, action = last, query?: StepQuery): void {
  visit(job, { action, event: 0 }, query);
}

/** Opens one run of an experiment as a scenario of its own, which leaves the experiment's as it is. */
function visitPart(document: JsonObject, part: string, lane: string): void {
  const { source, typed } = useSession.getState();
  const { name, attachments, captioned } = source;
  const text = patched(source.text, asOwn(source, document));
  visitRun({ name, attachments, captioned, text, lane, swept: { part, base: { source, typed } } });
}

export function pressesFor({ lanes, sweep }: Plan): Presses {
  const { overview } = useSession.getState();
  return {
    run: visitRun,
    point: (value, lane) => {
      const unvaried = sweep?.only && sweep.only !== lane && lanes.find((job) => job.lane === lane);
      if (!sweep || unvaried) return unvaried ? visitRun(unvaried) : undefined;
      const document = variedThroughout(overview, sweep.key, numberOrText(value), schemes, sweep.only);
      visitPart(document, `one point of a sweep, with ${sweep.key} = ${value}`, lane);
    },
    workload: (number, lane) => {
      const workload = workloadsIn(overview.document)[number] ?? {};
      visitPart(withWorkload(overview.document, workload), `one workload of several, ${workload.name}`, lane);
    },
  };
}
