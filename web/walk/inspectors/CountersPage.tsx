import type { ReactElement } from "react";
import type { Breakdowns, Counters } from "../../engine/generated.ts";
import { numberOrText } from "../../engine/json.ts";
import { countText } from "../../narration/notation.ts";
import { counterTerms, partName } from "../../narration/terms.ts";
import { useWalk } from "../context.ts";
import { withMachineKey } from "../documents.ts";
import { NumberField } from "../NumberField.tsx";

function partsOf(name: keyof Counters, breakdowns: Breakdowns): string {
  if (name === "cycles" || !(name in breakdowns)) return "";
  const parts: Record<string, number> = breakdowns[name as "references" | "vmExits" | "tableWrites" | "tableBytes"];

  return Object.entries(parts)
    .map(([key, count]) => `${countText(count)} ${partName(key)}`)
    .join(", ");
}

/** Every counter, with its parts and its convention. */
export function CountersPage(): ReactElement {
  const { counters, breakdowns } = useWalk().snapshot;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
    <section className="scrolls listing prose" aria-label="Counters" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th>counter</th>
            <th>so far</th>
            <th>of which</th>
            <th>what it counts</th>
          </tr>
        </thead>
        <tbody>
          {(Object.keys(counters) as (keyof Counters)[]).map((name) => (
            <tr key={name}>
              <th scope="row">{counterTerms[name][0]}</th>
              <td>{countText(counters[name])}</td>
              <td>{partsOf(name, breakdowns)}</td>
              <td>{counterTerms[name][1]}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** The cost model, whose prices can be changed. `spent` adds the cycles that each accounts for at this step. */
export function CostsPage({ spent = true }: { spent?: boolean }): ReactElement {
  const { store, snapshot, overview } = useWalk();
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
                  onCommit={(text) => store.edit((now) => withMachineKey(now, ["costs", key], numberOrText(text)))}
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
