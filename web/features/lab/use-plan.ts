import { useMemo } from "react";
import { InputError } from "../../../lib/engine/errors.ts";
import { type Plan, planOf, planSweep } from "../../../lib/lab/plan.ts";
import type { Source } from "../../../lib/scenario/source.ts";
import type { Outline } from "../../../lib/scenario/sweep.ts";
import type { LabSettings } from "../../../lib/scenario/view.ts";
import { schemes } from "../../state/opening-example.ts";

/** It keeps its identity while the runs stay the same. A sweep that makes no sense is left out, and `refusal` says why. */
export function usePlan(
  source: Source,
  outline: Outline,
  { sweep, values, only, seeds }: LabSettings,
): Plan & { refusal?: string } {
  return useMemo(() => {
    const plan = planOf(source, outline);
    try {
      return { ...plan, sweep: planSweep(source, outline, schemes, { sweep, values, only, seeds }) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { ...plan, refusal: `${error.diagnostic.message} ${error.diagnostic.hint}` };
    }
  }, [source, outline, sweep, values, only, seeds]);
}
