// One tree's path as a row of nodes, for pictures that show several trees at once.
import type { CacheId, LaneInfo, Layer, Snapshot, TableView } from "../engine/generated.ts";
import {
  attemptOf,
  currentEvent,
  levelsOf,
  type ReadStep,
  reached,
  readOf,
  readsIn,
  selectedRow,
  skipperOf,
  stepsOf,
} from "./attempt.ts";
import { pathOf } from "./layers.ts";
import type { NodeState } from "./parts/Node.tsx";

export interface Link {
  layer: Layer;
  level: number;
  /** None if the path has no table at this level. */
  view?: TableView;
  read?: ReadStep;
  skipper?: CacheId;
  state: NodeState;
  /** Whether anyone has read or written the entry in this action, so that its value may be shown. */
  revealed: boolean;
  leadsOn: boolean;
}

/**
 * `walkedByHardware` tells the tree that caches stand in for from those that only software reads.
 * An entry is revealed once any of `steps` has touched it.
 */
export function chainOf(
  snapshot: Snapshot,
  layer: Layer,
  levels: number[],
  walkedByHardware: boolean,
  steps = stepsOf(snapshot),
): Link[] {
  const [attempt, event] = [attemptOf(snapshot), currentEvent(snapshot)];
  const path = pathOf(layer, snapshot);
  const touches = reached(steps).flatMap(({ event }) =>
    "table" in event && event.table.layer === layer ? [event] : [],
  );
  return levels.map((level) => {
    const view = path.find(({ table }) => table.level === level);
    const touch = touches.findLast(({ table }) => table.level === level);
    const skipper = walkedByHardware ? skipperOf(attempt, level) : undefined;
    // Once an entry is rewritten, what an earlier read made of it no longer holds.
    const rewritten = touch !== undefined && touch.kind !== "entry-read";
    const read = readOf(walkedByHardware ? attempt : reached(attempt), layer, level);
    const revealed = touch !== undefined || attempt.length === 0;
    const state = touch === event ? "current" : skipper ? "skipped" : !view ? "idle" : revealed ? "past" : "future";
    const verdict = view && selectedRow(view)?.verdict;
    const leadsOn = revealed && verdict !== undefined && "address" in verdict;
    return {
      layer,
      level,
      view,
      read: rewritten && read?.phase !== "future" ? undefined : read,
      skipper,
      state,
      revealed,
      leadsOn,
    };
  });
}

/** The levels of a shadow or twin path: the guest's, and more where the host's page is the smaller. */
export function directLevels(snapshot: Snapshot, lane: LaneInfo): number[] {
  const guestLevels = levelsOf(lane.guest, [], snapshot.paths.guest);
  const hostLeaf = lane.host && levelsOf(lane.host, [], snapshot.paths.host).at(-1);
  const hostPage = lane.host?.pageSizes[(hostLeaf ?? 1) - 1] ?? 0;
  const leafLevel = Math.min(
    guestLevels.at(-1) ?? 1,
    lane.guest.pageSizes.findLastIndex((size) => size <= hostPage) + 1,
  );
  const levels = levelsOf(
    { ...lane.guest, leafLevel },
    readsIn(attemptOf(snapshot), "shadow", "twin"),
    snapshot.paths.direct,
  );
  return levels.length > guestLevels.length ? levels : guestLevels;
}
