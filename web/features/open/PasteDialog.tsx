import { type ReactElement, useState } from "react";
import { Dialog } from "../../panels/Dialog.tsx";
import { openFiles, pastedFile } from "../../state/files.ts";

/** Text that is refused stays here, to be mended. */
export default function PasteDialog({ onClose }: { onClose(): void }): ReactElement {
  const [text, setText] = useState("");
  return (
    <Dialog title="Paste some text" onClose={onClose}>
      <label className="pasting">
        A scenario, a trace, a crash report, OSTEP’s homework, or what gdb, WinDbg, QEMU, pmap or xv6’s vmprint prints
        <textarea value={text} rows={14} spellCheck={false} onChange={(event) => setText(event.target.value)} />
      </label>
      <button
        type="button"
        className="primary"
        onClick={async () => (await openFiles([pastedFile(text)])) && onClose()}
      >
        Open it
      </button>
    </Dialog>
  );
}
