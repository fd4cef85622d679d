import { useEffect, useState } from "react";
import { openFiles, pastedFile } from "../state/files.ts";

/** Opens what is dropped or pasted anywhere on the page, and returns whether a file is being held over it. */
export function useIncomingFiles(): boolean {
  const [dropping, setDropping] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDropping(event.type === "dragover");
      if (event.type === "drop") openFiles([...event.dataTransfer.files]);
    };
    const onPaste = ({ target, clipboardData, defaultPrevented }: ClipboardEvent): void => {
      if (
        !clipboardData ||
        defaultPrevented ||
        (target instanceof Element && target.closest("input, textarea, [contenteditable]"))
      )
        return;
      openFiles(
        clipboardData.files.length > 0 ? [...clipboardData.files] : [pastedFile(clipboardData.getData("text"))],
      );
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, listening);
    addEventListener("paste", onPaste, listening);
    return () => listening.abort();
  }, []);
  return dropping;
}
