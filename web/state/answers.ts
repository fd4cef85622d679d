// Questions to the core about the present step.

import { useCallback, useEffect, useState } from "react";
import type { Listing } from "../../lib/engine/generated.ts";
import { useSnapshot } from "./session.ts";
import { listingsOf, reportCrash } from "./walk-engine.ts";

/** Asks again at each new step. `question` must keep its identity. */
export function useAnswer<T>(question: () => Promise<T>): T | undefined {
  const snapshot = useSnapshot();
  const [answer, setAnswer] = useState<T>();
  useEffect(() => {
    let isWanted = snapshot !== undefined;
    question().then((value) => isWanted && setAnswer(value), reportCrash);
    return () => {
      isWanted = false;
    };
  }, [snapshot, question]);
  return answer;
}

export function useListings(structure: string | undefined): Listing[] | undefined {
  return useAnswer(useCallback(async () => (structure === undefined ? [] : listingsOf(structure)), [structure]));
}
