import { viewNames } from "../../../lib/engine/views.ts";
import { capitalized } from "../../../lib/text/notation.ts";
import { travel } from "../../state/editing.ts";
import { moves } from "../../state/moves.ts";
import { usePreferences } from "../../state/preferences.ts";
import { reportFailure } from "../../state/session.ts";
import { move, runTo } from "../../state/stepping.ts";
import { chooseView } from "../../state/views.ts";
import { inspect, selectFrame, useWalkScreen } from "../../state/walk.ts";
import { cancelRun } from "../../state/walk-engine.ts";
import { useKeys } from "../../ui/keys.ts";

function togglePlay(): void {
  useWalkScreen.setState(({ playing }) => ({ playing: !playing }));
}

function backToWalk(): void {
  cancelRun();
  reportFailure(undefined);
  inspect(undefined);
  selectFrame(undefined);
}

/** Each with its keys as `keyName` spells them, and as people read them. */
export const shortcuts: { keys: string[]; shown: string; does: string; act(): unknown }[] = [
  {
    keys: ["ArrowRight", "PageDown"],
    shown: "→ or Page Down",
    does: "Next step",
    act: () => move(moves.nextStep),
  },
  {
    keys: ["ArrowLeft", "PageUp"],
    shown: "← or Page Up",
    does: "Previous step",
    act: () => move(moves.previousStep),
  },
  { keys: ["Shift+ArrowRight"], shown: "Shift →", does: "Next walk", act: () => move(moves.nextWalk) },
  {
    keys: ["Shift+ArrowLeft"],
    shown: "Shift ←",
    does: "Previous walk",
    act: () => move(moves.previousWalk),
  },
  { keys: ["]"], shown: "]", does: "Next operation", act: () => move(moves.nextOperation) },
  { keys: ["["], shown: "[", does: "Previous operation", act: () => move(moves.previousOperation) },
  { keys: ["Home"], shown: "Home", does: "First step", act: () => move(moves.first) },
  { keys: ["End"], shown: "End", does: "Last step", act: () => move(moves.last) },
  { keys: [" ", "p"], shown: "Space or P", does: "Play or pause", act: togglePlay },
  { keys: ["m"], shown: "M", does: "Run to the next miss", act: () => runTo("miss") },
  { keys: ["f"], shown: "F", does: "Run to the next fault", act: () => runTo("fault") },
  { keys: ["x"], shown: "X", does: "Run to the next exit or signal", act: () => runTo("exit") },
  { keys: ["t"], shown: "T", does: "Run to the next tick", act: () => runTo("tick") },
  ...viewNames.map((view, before) => ({
    keys: [String(before + 1)],
    shown: String(before + 1),
    does: `The ${capitalized(view)} view`,
    act: () => chooseView(view),
  })),
  { keys: ["Control+z"], shown: "Ctrl Z or ⌘ Z", does: "Undo", act: () => travel("undo") },
  {
    keys: ["Control+Shift+z", "Control+y"],
    shown: "Ctrl Shift Z",
    does: "Redo",
    act: () => travel("redo"),
  },
  { keys: ["Escape"], shown: "Esc", does: "Back to the walk", act: backToWalk },
  { keys: ["?"], shown: "?", does: "This help", act: () => inspect({ page: "help" }) },
];

export function useShortcuts(): void {
  useKeys(
    actionFor,
    usePreferences((state) => state.letterKeys),
  );
}

function actionFor(key: string): (() => unknown) | undefined {
  return shortcuts.find(({ keys }) => keys.includes(key))?.act;
}
