// What is open on the Walk screen, around its picture.

import { create } from "zustand";
import type { StepKind, TableRef } from "../../lib/engine/generated.ts";
import { isPhysicalLocation, withOpened } from "../../lib/engine/views.ts";
import { useNavigation } from "./navigation.ts";
import type { SessionState } from "./session.ts";
import { useSession } from "./session.ts";
import { changeView, useViews } from "./views.ts";

/** What the stage shows in place of the picture. */
export type Inspection =
  { table: TableRef } | { structure: string } | { page: "steps" | "counters" | "costs" | "help" | "text" };

interface WalkScreenState {
  inspection?: Inspection;
  /** An entry that a person opened, which the side panel shows in place of the step's own. */
  selected?: TableRef;
  /** A remark on the last thing done. */
  notice?: "flipped" | `no ${StepKind}`;
  /** What is typed over the address on stage. */
  address?: string;
  /** A frame whose mappers the side panel lists. */
  frame?: string;
  editingMachine: boolean;
  /** The address box is in sight. */
  trying: boolean;
  /** A scheme with a policy shows that, even at the steps of a walk. */
  policyPinned: boolean;
  playing: boolean;
  speed: number;
}

export const useWalkScreen = create<WalkScreenState>(() => ({
  editingMachine: false,
  trying: false,
  policyPinned: false,
  playing: false,
  speed: 1,
}));

export function inspect(inspection: Inspection | undefined): void {
  useWalkScreen.setState({ inspection });
}

export function selectEntry(selected: TableRef | undefined): void {
  useWalkScreen.setState({ selected, editingMachine: false });
}

export function selectFrame(frame: string | undefined): void {
  useWalkScreen.setState({ frame, selected: undefined, editingMachine: false });
}

/** Memory also brings it into the picture, with its neighbours. */
export function openFrame(frame: string): void {
  changeView((options) => (options.view === "memory" ? withOpened(options, frame) : options));
  selectFrame(frame);
}

/** A table is known by its address, which means nothing on another machine. */
function outlives(inspection: Inspection | undefined, now: SessionState, before: SessionState): boolean {
  if (!inspection || "page" in inspection) return true;
  if ("structure" in inspection) return now.snapshot.structures.some(({ id }) => id === inspection.structure);
  const tablesOf = ({ source, overview: { lane } }: SessionState): string =>
    JSON.stringify([source.id, lane.label, lane.options, lane.guest, lane.host]);
  return tablesOf(now) === tablesOf(before);
}

useSession.subscribe((now, before) => {
  if (now.snapshot === before.snapshot) return;
  useWalkScreen.setState(({ inspection, policyPinned, frame }) => ({
    frame: now.source.id === before.source.id ? frame : undefined,
    // These belong to one step.
    selected: undefined,
    notice: undefined,
    address: undefined,
    inspection: now.overview === before.overview || outlives(inspection, now, before) ? inspection : undefined,
    policyPinned: policyPinned && now.overview.lane.scheme === before.overview.lane.scheme,
  }));
});

useNavigation.subscribe((now, before) => {
  if (before.screen === "Walk" && now.screen !== "Walk")
    useWalkScreen.setState({ playing: false, inspection: undefined });
});

// In Memory, the frame that is open is the one that the side panel is about.
useViews.subscribe(({ shown }, before) => {
  const latest = shown?.open?.at(-1);
  if (shown?.view === before.shown?.view && latest === before.shown?.open?.at(-1)) return;
  const frame = shown?.view === "memory" && latest && isPhysicalLocation(latest) ? latest : undefined;
  useWalkScreen.setState(({ inspection }) => ({
    frame,
    inspection: shown?.view === before.shown?.view ? inspection : undefined,
  }));
});
