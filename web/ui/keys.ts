import { useEffect } from "react";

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
  // A list keeps the focus after a choice, and ↑ and ↓ are enough to change it.
  if (target.matches("select")) return !/Arrow(Left|Right)$/.test(key);
  if (target.matches("input:not([type=checkbox])")) return true;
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
