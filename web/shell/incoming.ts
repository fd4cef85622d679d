import { useEffect, useState } from "react";
import type { WalkStore } from "../walk/store.ts";

export function pastedFile(text: string): File {
  return new File([text], "pasted.txt");
}

/** Opens what is dropped or pasted anywhere on the page, and returns whether a file is being held over it. */
export function useIncomingFiles(store: WalkStore): boolean {
  const [dropping, setDropping] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDropping(event.type === "dragover");
      if (event.type === "drop") store.openFiles([...event.dataTransfer.files]);
    };
    const onPaste = ({ target, clipboardData, defaultPrevented }: ClipboardEvent): void => {
      if (
        !clipboardData ||
        defaultPrevented ||
        (target instanceof Element && target.closest("input, textarea, [contenteditable]"))
      )
        return;
      store.openFiles(
        clipboardData.files.length > 0 ? [...clipboardData.files] : [pastedFile(clipboardData.getData("text"))],
      );
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, listening);
    addEventListener("paste", onPaste, listening);
    return () => listening.abort();
  }, [store]);
  return dropping;
}
