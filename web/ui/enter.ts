import type { KeyboardEvent } from "react";

/** In place of a form's submit event, which never fires in a sandboxed frame. */
export function onEnter(act: () => unknown): (event: KeyboardEvent) => void {
  return (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    act();
  };
}
