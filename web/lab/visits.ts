import type { Wanted } from "../engine/session.ts";
import type { Job } from "../lanes/surveys.ts";
import { useWalk } from "../walk/context.ts";
import { last } from "../walk/moves.ts";

/** Opens a run in Walk: at an action, by default its last, or at the first step from there on that is `wanted`. */
export type Visit = (job: Job, action?: number, wanted?: Wanted) => void;

export function useVisit(): Visit {
  const { store, show } = useWalk();
  return (job, action = last, wanted) => {
    store.visit(job, { action, event: 0 }, wanted);
    show("Walk");
  };
}
