import type { ReactElement } from "react";
import { withMachineKey } from "../../../lib/scenario/documents.ts";
import { MachineFields } from "../../panels/MachineFields.tsx";
import { useWalkScreen } from "../../state/walk.ts";

/** Page sizes, caches and the scheme's own options. The picture follows each change. */
export function MachinePanel(): ReactElement {
  return (
    <div className="details scrolls machine">
      <div className="subheading">
        <h2 className="eyebrow">Scheme and machine</h2>
        <button type="button" className="link" onClick={() => useWalkScreen.setState({ editingMachine: false })}>
          back to the step
        </button>
      </div>
      <MachineFields withKey={withMachineKey} />
    </div>
  );
}
