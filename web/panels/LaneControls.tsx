import { type ReactElement, useState } from "react";
import { inkOf } from "../../lib/charts/chart.ts";
import { pagePalette } from "../../lib/draw/palette.ts";
import { withOwnMachineKey } from "../../lib/scenario/documents.ts";
import { added, copied, removed, renamed } from "../../lib/scenario/lanes.ts";
import { rewrite } from "../state/editing.ts";
import { openSource } from "../state/opening.ts";
import { schemes } from "../state/opening-example.ts";
import { useOverview, useSource } from "../state/session.ts";
import { NumberField } from "../ui/NumberField.tsx";
import { Dialog } from "./Dialog.tsx";
import { MachineFields } from "./MachineFields.tsx";

export function AddLane(): ReactElement {
  const overview = useOverview();
  return (
    <select aria-label="Add a scheme" value="" onChange={(event) => rewrite(...added(overview, event.target.value))}>
      <option value="">Add a scheme…</option>
      {schemes.map(({ name, title }) => (
        <option key={name} value={name}>
          {title}
        </option>
      ))}
    </select>
  );
}

export function Swatch({ number }: { number: number }): ReactElement {
  return <span className="swatch" style={{ background: inkOf(pagePalette, number) }} />;
}

export function LaneButtons({ label, setUp }: { label: string; setUp(label: string): void }): ReactElement {
  const overview = useOverview();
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
        onClick={() => rewrite(...removed(overview, label))}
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
  const source = useSource();
  const overview = useOverview();
  const [isOpen, setOpen] = useState(false);
  const dialog = isOpen && (
    <Dialog title={`Set up “${overview.lane.label}”`} onClose={() => setOpen(false)}>
      <div className="details scrolls machine">
        <div>
          <span aria-hidden="true">Label</span>
          <NumberField
            name="Label"
            value={overview.lane.label}
            onCommit={(label) => label.trim() && rewrite(...renamed(overview, label.trim()))}
          />
        </div>
        <MachineFields withKey={withOwnMachineKey} />
      </div>
      <button type="button" onClick={() => rewrite(...copied(overview))}>
        Copy this lane, and set up the copy
      </button>
    </Dialog>
  );
  return [async (lane) => setOpen(await openSource({ ...source, lane })), dialog];
}
