import { type ReactElement, useState } from "react";
import { seriesColour } from "../charts/frame.tsx";
import { Dialog } from "../shell/Dialog.tsx";
import { useWalk } from "../walk/context.ts";
import { withOwnMachineKey } from "../walk/documents.ts";
import { MachineFields } from "../walk/MachinePanel.tsx";
import { NumberField } from "../walk/NumberField.tsx";
import { added, copied, removed, renamed } from "./edits.ts";

export function AddLane(): ReactElement {
  const { store, overview } = useWalk();
  return (
    <select
      aria-label="Add a scheme"
      value=""
      onChange={(event) => store.rewrite(...added(overview, event.target.value))}
    >
      <option value="">Add a scheme…</option>
      {store.schemes.map(({ name, title }) => (
        <option key={name} value={name}>
          {title}
        </option>
      ))}
    </select>
  );
}

export function Swatch({ number }: { number: number }): ReactElement {
  return <span className="swatch" style={{ background: seriesColour(number) }} />;
}

export function LaneButtons({ label, setUp }: { label: string; setUp(label: string): void }): ReactElement {
  const { store, overview } = useWalk();
  return (
    <span className="lane-buttons">
      <button type="button" aria-label={`Set up ${label}`} onClick={() => setUp(label)}>
        Set up
      </button>
      <button
        type="button"
        aria-label={`Remove ${label}`}
        title="Remove"
        disabled={overview.lanes.length === 1}
        onClick={() => store.rewrite(...removed(overview, label))}
      >
        <svg viewBox="0 0 10 10" aria-hidden="true">
          <path d="M1,1L9,9M9,1L1,9" />
        </svg>
      </button>
    </span>
  );
}

/** Gives a function that sets a lane up, and the dialog in which that happens. The lane is opened as Walk's for it. */
export function useLaneSetUp(): [setUp: (label: string) => void, dialog: ReactElement | false] {
  const { store, source, overview } = useWalk();
  const [isOpen, setOpen] = useState(false);
  const dialog = isOpen && (
    <Dialog title={`Set up “${overview.lane.label}”`} onClose={() => setOpen(false)}>
      <div className="details scrolls machine">
        <div>
          <span aria-hidden="true">Label</span>
          <NumberField
            name="Label"
            value={overview.lane.label}
            onCommit={(label) => label.trim() && store.rewrite(...renamed(overview, label.trim()))}
          />
        </div>
        <MachineFields withKey={withOwnMachineKey} />
      </div>
      <button type="button" onClick={() => store.rewrite(...copied(overview))}>
        Copy this lane, and set up the copy
      </button>
    </Dialog>
  );
  return [async (lane) => setOpen(await store.open({ ...source, lane })), dialog];
}
