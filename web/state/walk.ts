// What is open on the Walk screen, around its picture.

import { create } from "zustand";
import type { StepKind, TableRef } from "../../lib/engine/generated.ts";
import { useNavigation } from "./navigation.ts";
import { useSession } from "./session.ts";

/** What the stage shows in place of the picture. */
export type Inspection =
  { table: TableRef } | { structure: string } | { page: "steps" | "counters" | "costs" | "help" };

interface WalkScreenState {
  inspection?: Inspection;
  /** An entry that a person opened, which the side panel shows in place of the step's own. */
  selected?: TableRef;
  /** A remark on the last thing done. */
  notice?: "flipped" | `no ${StepKind}`;
  /** What is typed over the address on stage. */
  address?: string;
  editingMachine: boolean;
  /** A scheme with a policy shows that, even at the steps of a walk. */
  policyPinned: boolean;
  playing: boolean;
  speed: number;
}

export const useWalkScreen = create<WalkScreenState>(() => ({
  editingMachine: false,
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

// These belong to one step.
useSession.subscribe((now, before) => {
  if (now.snapshot !== before.snapshot) useWalkScreen.setState({ selected: undefined, notice: undefined });
});

useNavigation.subscribe((now, before) => {
  if (before.screen === "Walk" && now.screen !== "Walk")
    useWalkScreen.setState({ playing: false, inspection: undefined });
});
