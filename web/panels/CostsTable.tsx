import type { ReactElement } from "react";
import { numberOrText } from "../../lib/engine/json.ts";
import { countText } from "../../lib/engine/quantities.ts";
import { withMachineKey } from "../../lib/scenario/documents.ts";
import { editScenario } from "../state/editing.ts";
import { useOverview, useSnapshot } from "../state/session.ts";
import { NumberField } from "../ui/NumberField.tsx";

/** The cost model, whose prices can be changed. `spent` adds the cycles that each accounts for at this step. */
export function CostsTable({ spent = true }: { spent?: boolean }): ReactElement {
  const snapshot = useSnapshot();
  const overview = useOverview();
  const { breakdowns } = snapshot;
  return (
    <div className="scrolls listing prose">
      <table>
        <thead>
          <tr>
            <th>cost model</th>
            <th>cycles each</th>
            {spent && <th>so far</th>}
            <th>source</th>
          </tr>
        </thead>
        <tbody>
          {overview.lane.prices.map(({ key, label, cycles, source }) => (
            <tr key={key}>
              <th scope="row">{label}</th>
              <td>
                <NumberField
                  name={`${label}, cycles`}
                  value={cycles}
                  onCommit={(text) => editScenario((now) => withMachineKey(now, ["costs", key], numberOrText(text)))}
                />
              </td>
              {spent && <td>{countText(breakdowns.cycles[key] ?? 0)}</td>}
              <td>{source}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
