import { proxy } from "comlink";
import { useCallback, useEffect, useRef, useState } from "react";
import { type Answer, diagnosticOf, plainDiagnostic } from "../../../lib/engine/errors.ts";
import type { Diagnostic, LaneInfo, Snapshot, ViewData } from "../../../lib/engine/generated.ts";
import type { Work } from "../../../lib/engine/pace.ts";
import type { Place } from "../../../lib/engine/place.ts";
import type { Opened } from "../../../lib/engine/session.ts";
import type { ViewRequest } from "../../../lib/engine/views.ts";
import type { Job } from "../../../lib/lab/plan.ts";
import { type Started, startEngine } from "../../state/workers/client.ts";

export interface Stopped {
  label: string;
  /** Its place among the lanes. */
  number: number;
  info: LaneInfo;
  snapshot: Snapshot;
}

export type Lane = Stopped | { label: string; number: number; diagnostic: Diagnostic };

interface Shown {
  lanes: Lane[];
  place?: Place;
  work?: Work;
}

export type ViewSource = (lane: number, request: ViewRequest) => Promise<ViewData | undefined>;

/** Every lane at `place`, or where they last arrived. Both arguments must keep their identity. */
export function useLockstep(jobs: Job[], place: Place): Shown & { viewOf: ViewSource } {
  const [core, setCore] = useState<Promise<Started>>();
  const [shown, setShown] = useState<Shown>({ lanes: [] });
  const session = useRef<{ queue: Promise<unknown>; core?: Started; jobs?: Job[]; opened: Answer<Opened>[] }>({
    queue: Promise.resolve(),
    opened: [],
  });
  useEffect(() => {
    const starting = startEngine();
    session.current = { queue: Promise.resolve(), opened: [] };
    setCore(starting);
    return () => void starting.then((started) => started.stop());
  }, []);

  useEffect(() => {
    const now = session.current;
    let isWanted = true;
    const arrive = async (): Promise<void> => {
      now.core = await core;
      if (!now.core || !isWanted) return;
      const [{ lockstep }, { text = "", attachments } = {}] = [now.core, jobs[0]];
      await lockstep.watch(proxy((work) => isWanted && setShown((earlier) => ({ ...earlier, work }))));
      if (now.jobs !== jobs)
        [now.opened, now.jobs] = [
          await lockstep.open(
            { text, attachments },
            jobs.map(({ lane }) => lane),
          ),
          jobs,
        ];
      const arrived = isWanted && (await lockstep.seek(place));
      if (arrived && isWanted)
        setShown({
          place,
          lanes: jobs.map(({ lane }, number) => laneOf(lane, number, now.opened[number], arrived[number])),
        });
    };
    now.queue = now.queue.then(arrive).catch((error) => {
      const diagnostic = { ...diagnosticOf(error), hint: "Try fewer or smaller lanes." };
      setShown({ place, lanes: jobs.map(({ lane }, number) => ({ label: lane, number, diagnostic })) });
    });
    return () => {
      isWanted = false;
      now.core?.lockstep.cancel();
    };
  }, [core, jobs, place]);
  // In turn, so that no lane is asked in the middle of a move.
  const viewOf: ViewSource = useCallback((lane, request) => {
    const now = session.current;
    const answer = now.queue.then(() => now.core?.lockstep.view(lane, request)).catch(() => undefined);
    now.queue = answer;
    return answer;
  }, []);
  return { ...shown, viewOf };
}

function laneOf(label: string, number: number, opened: Answer<Opened> = {}, arrived: Answer<Snapshot> = {}): Lane {
  if (opened.value && arrived.value)
    return { label, number, info: opened.value.overview.lane, snapshot: arrived.value };
  return {
    label,
    number,
    diagnostic: opened.diagnostic ?? arrived.diagnostic ?? plainDiagnostic("It was stopped.", ""),
  };
}
