import { useEffect, useState } from "react";
import { checkStop } from "../../../lib/course/soundness.ts";
import { answer } from "../../../lib/engine/errors.ts";
import type { Diagnostic } from "../../../lib/engine/generated.ts";
import { useOverview, useSource } from "../../state/session.ts";
import { reportCrash } from "../../state/walk-engine.ts";
import { sharedSnapshots } from "../../state/workers/shared-snapshots.ts";

/** So that the letters of a word are not each checked. */
const pauseMilliseconds = 300;

/** By their index, the stops of the last good version that cannot be shown. */
export function useBrokenStops(): Map<number, Diagnostic> {
  const [source, { stops }] = [useSource(), useOverview()];
  const [broken, setBroken] = useState(new Map<number, Diagnostic>());
  useEffect(() => {
    let isWanted = true;
    const check = async (): Promise<void> => {
      const found = new Map<number, Diagnostic>();
      for (const [index, stop] of stops.entries()) {
        const { diagnostic } = await answer(async () => isWanted && checkStop(await sharedSnapshots(), source, stop));
        if (diagnostic) found.set(index, diagnostic);
      }
      if (isWanted) setBroken(found);
    };
    const timer = setTimeout(() => check().catch(reportCrash), pauseMilliseconds);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [source, stops]);
  return broken;
}
