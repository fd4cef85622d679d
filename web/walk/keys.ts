import { useEffect } from "react";
import { moves } from "./moves.ts";
import type { WalkStore } from "./store.ts";

export interface Controls {
  store: WalkStore;
  togglePlay(): void;
  close(): void;
  help(): void;
}

/** Each with its keys as `keyName` spells them, and as people read them. */
export const shortcuts: { keys: string[]; shown: string; does: string; act(controls: Controls): unknown }[] = [
  {
    keys: ["ArrowRight", "PageDown"],
    shown: "→ or Page Down",
    does: "Next step",
    act: ({ store }) => store.move(moves.nextStep),
  },
  {
    keys: ["ArrowLeft", "PageUp"],
    shown: "← or Page Up",
    does: "Previous step",
    act: ({ store }) => store.move(moves.previousStep),
  },
  { keys: ["Shift+ArrowRight"], shown: "Shift →", does: "Next walk", act: ({ store }) => store.move(moves.nextWalk) },
  {
    keys: ["Shift+ArrowLeft"],
    shown: "Shift ←",
    does: "Previous walk",
    act: ({ store }) => store.move(moves.previousWalk),
  },
  { keys: ["]"], shown: "]", does: "Next operation", act: ({ store }) => store.move(moves.nextOperation) },
  { keys: ["["], shown: "[", does: "Previous operation", act: ({ store }) => store.move(moves.previousOperation) },
  { keys: ["Home"], shown: "Home", does: "First step", act: ({ store }) => store.move(moves.first) },
  { keys: ["End"], shown: "End", does: "Last step", act: ({ store }) => store.move(moves.last) },
  { keys: [" ", "p"], shown: "Space or P", does: "Play or pause", act: (controls) => controls.togglePlay() },
  { keys: ["m"], shown: "M", does: "Run to the next miss", act: ({ store }) => store.find("miss") },
  { keys: ["f"], shown: "F", does: "Run to the next fault", act: ({ store }) => store.find("fault") },
  { keys: ["x"], shown: "X", does: "Run to the next exit or signal", act: ({ store }) => store.find("exit") },
  { keys: ["t"], shown: "T", does: "Run to the next tick", act: ({ store }) => store.find("tick") },
  { keys: ["Control+z"], shown: "Ctrl Z or ⌘ Z", does: "Undo", act: ({ store }) => store.travel("undo") },
  {
    keys: ["Control+Shift+z", "Control+y"],
    shown: "Ctrl Shift Z",
    does: "Redo",
    act: ({ store }) => store.travel("redo"),
  },
  { keys: ["Escape"], shown: "Esc", does: "Back to the walk", act: (controls) => controls.close() },
  { keys: ["?"], shown: "?", does: "This help", act: (controls) => controls.help() },
];

export function keyName({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): string {
  if (key.length > 1) return `${altKey || ctrlKey || metaKey ? "Other+" : ""}${shiftKey ? "Shift+" : ""}${key}`;
  // AltGr, which types brackets on many keyboards, can arrive as Control and Alt together.
  return `${(ctrlKey && !altKey) || metaKey ? `Control+${shiftKey ? "Shift+" : ""}` : ""}${key.toLowerCase()}`;
}

/** Whether the element that has the focus needs the key for itself. */
function isClaimed(target: EventTarget | null, key: string): boolean {
  if (document.querySelector("dialog[open], :popover-open")) return true;
  if (target instanceof Element && target.closest(".drawer")) return true;
  if (!(target instanceof Element) || key === "Escape") return false;
  if (target.matches("input[type=range]")) return key.startsWith("Arrow");
  if (target.matches("select, input:not([type=checkbox])")) return true;
  if (target.closest(".scrolls") && /^(Page|Home|End)/.test(key)) return true;
  return key === " " && target.matches("button, summary, input, [role=button]");
}

/** `actionFor` gives what a key does, by the name that `keyName` gives it. */
export function useKeys(actionFor: (key: string) => (() => unknown) | undefined, letterKeys: boolean): void {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const key = keyName(event);
      const act = actionFor(key);
      if (!act || isClaimed(event.target, key) || (!letterKeys && /^\S$/.test(key))) return;
      event.preventDefault();
      act();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [actionFor, letterKeys]);
}

export function useShortcuts(controls: Controls, letterKeys: boolean): void {
  useKeys((key) => shortcuts.find(({ keys }) => keys.includes(key))?.act.bind(undefined, controls), letterKeys);
}
