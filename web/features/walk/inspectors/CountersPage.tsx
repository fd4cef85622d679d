import type { ReactElement } from "react";
import type { Breakdowns, Counters } from "../../../../lib/engine/generated.ts";
import { countText } from "../../../../lib/engine/quantities.ts";
import { counterTerms, partName } from "../../../../lib/text/terms.ts";
import { useNotation, useSnapshot } from "../../../state/session.ts";

function partsOf(name: keyof Counters, breakdowns: Breakdowns): string {
  if (name === "cycles" || !(name in breakdowns)) return "";
  const parts: Record<string, number> = breakdowns[name as "references" | "vmExits" | "tableWrites" | "tableBytes"];

  return Object.entries(parts)
    .map(([key, count]) => `${countText(count)} ${partName(key)}`)
    .join(", ");
}

/** Every counter, with its parts and its convention. */
export function CountersPage(): ReactElement {
  const { counters, breakdowns } = useSnapshot();
  const say = useNotation();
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
              <th scope="row">{say.counter(name)}</th>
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
