// The dialog that is open over the page.
import { create } from "zustand";

export type DialogName = "paste" | "gallery" | "embed" | "presenter" | "share";

/** `topic` is the one that the gallery opens at. */
export const useDialog = create<{ name?: DialogName; topic?: string }>(() => ({}));

export function openDialog(name: DialogName | undefined, topic?: string): void {
  useDialog.setState({ name, topic });
}

export const filePickerId = "file-picker";

export function pickFiles(): void {
  document.getElementById(filePickerId)?.click();
}
