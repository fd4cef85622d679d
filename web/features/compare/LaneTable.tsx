import type { ReactElement, ReactNode } from "react";
import type { Counters, Snapshot } from "../../../lib/engine/generated.ts";
import { compactText } from "../../../lib/engine/quantities.ts";
import { LaneButtons, Swatch } from "../../panels/LaneControls.tsx";
import type { Lane } from "./lockstep.ts";
import { Marks } from "./Marks.tsx";

interface Props {
  lanes: Lane[];
  open(label: string): void;
  setUp(label: string): void;
}

/** Exits and signals share a column, since no scheme has both. */
function figuresOf({ counters, countersBefore }: Snapshot, misses: keyof Counters): [name: string, value: number][] {
  const trips = ({ vmExits, signals }: Counters): number => vmExits + signals;
  return [
    ["references now", Math.max(0, counters.references - countersBefore.references)],
    ["exits now", Math.max(0, trips(counters) - trips(countersBefore))],
    [misses, counters[misses]],
    ["references", counters.references],
    ["exits", trips(counters)],
    ["cycles", counters.cycles],
  ];
}

/** Where reads are made in parallel, how many still wait for one another. */
function InARow({
  snapshot: { counters, countersBefore },
  references,
}: {
  snapshot: Snapshot;
  references: number;
}): ReactNode {
  const sequential = counters.sequentialReferences - countersBefore.sequentialReferences;
  return sequential > 0 && sequential < references && <small>{`${sequential} in a row, of\u00a0`}</small>;
}

export function LaneTable({ lanes, open, setUp }: Props): ReactElement {
  const emulated = lanes.map((lane) => "info" in lane && lane.info.emulated);
  const isShort = lanes.some((lane) => "info" in lane && lane.info.frames);
  const trips = !emulated.includes(true) ? "exits" : emulated.includes(false) ? "exits, signals" : "signals";
  return (
    <table className="lanes">
      <thead>
        <tr>
          <th rowSpan={2}>lane: press to open it in Walk</th>
          <th colSpan={3}>this operation</th>
          <th colSpan={4}>so far</th>
          <td rowSpan={2} />
        </tr>
        <tr>
          <th>
            <span className="unseen">steps</span>
          </th>
          <th>references</th>
          <th>{trips}</th>
          <th>{isShort ? "page faults" : "TLB misses"}</th>
          <th>references</th>
          <th>{trips}</th>
          <th>cycles (model)</th>
        </tr>
      </thead>
      <tbody>
        {lanes.map((lane) => (
          <tr key={lane.label}>
            <th scope="row">
              <Swatch number={lane.number} />
              <button type="button" className="link" title={lane.label} onClick={() => open(lane.label)}>
                {lane.label}
              </button>
            </th>
            {"diagnostic" in lane ? (
              <td colSpan={7} className="refusal">{`${lane.diagnostic.message} ${lane.diagnostic.hint}`}</td>
            ) : (
              <>
                <td>
                  <Marks snapshot={lane.snapshot} lane={lane.info} />
                </td>
                {figuresOf(lane.snapshot, isShort ? "guestFaults" : "tlbMisses").map(([name, value]) => (
                  <td key={name} data-figure={name}>
                    {name === "references now" && <InARow snapshot={lane.snapshot} references={value} />}
                    {compactText(value, 1e6)}
                  </td>
                ))}
              </>
            )}
            <td>
              <LaneButtons label={lane.label} setUp={setUp} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
