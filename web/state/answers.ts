// Questions to the core about the present step.

import { useCallback, useEffect, useState } from "react";
import type { Answer } from "../../lib/engine/errors.ts";
import type { LaneInfo, Listing, Snapshot, ViewData } from "../../lib/engine/generated.ts";
import type { ViewOptions } from "../../lib/engine/views.ts";
import { useSession, useSnapshot } from "./session.ts";
import { listingsOf, reportCrash, walkEngine } from "./walk-engine.ts";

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

/** A view's data, with the step and the lane that it is of. */
export interface ShownView {
  data: ViewData;
  snapshot: Snapshot;
  lane: LaneInfo;
}

/** Nothing for Path, and until the first answer for this view has come. */
export function useViewData(options: ViewOptions, rows: number | undefined): Answer<ShownView> {
  const answer = useAnswer(
    useCallback(async (): Promise<Answer<ShownView>> => {
      if (options.view === "path" || rows === undefined) return {};
      const { snapshot, overview } = useSession.getState();
      const { value, diagnostic } = await (await walkEngine()).engine.view({ ...options, rows });
      return value ? { value: { data: value, snapshot, lane: overview.lane } } : { diagnostic };
    }, [options, rows]),
  );
  return options.view !== "path" && (answer?.diagnostic || answer?.value?.data.view === options.view) ? answer : {};
}
