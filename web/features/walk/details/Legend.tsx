import type { ReactElement } from "react";
import { outline } from "../../../../lib/draw/parts/Node.tsx";
import type { LegendKey } from "../../../../lib/schemes/display.ts";
import { displayOf } from "../../../../lib/schemes/registry.ts";
import { useNotation, useOverview, useSnapshot } from "../../../state/session.ts";

/** What the picture's shapes stand for under this scheme. */
export function Legend(): ReactElement {
  const snapshot = useSnapshot();
  const overview = useOverview();
  const say = useNotation();
  const { legend = [] } = displayOf(overview.lane);
  const direct = snapshot.paths.direct[0]?.table.layer;
  const keys: [shown: boolean, ...LegendKey][] = [
    [true, "square", "guest", say.virtualized ? "guest entry" : "table entry"],
    [say.virtualized && !overview.lane.paravirtual, "circle", "host", "host entry"],
    [direct === "shadow", "hexagon", "shadow", "shadow entry"],
    [direct === "folded", "hexagon", "shadow", "folded entry"],
    ...legend.map((key): [boolean, ...LegendKey] => [true, ...key]),
    [true, "circle", "fault", say.emulated ? "fault or signal" : say.virtualized ? "fault or exit" : "fault"],
  ];
  return (
    <ul className="legend" aria-label="Legend">
      {keys
        .filter(([shown]) => shown)
        .map(([, shape, tone, meaning]) => (
          <li key={meaning}>
            <svg viewBox="-12 -12 24 24" className={tone} aria-hidden="true">
              <path d={outline(shape, 9) + (tone === "fault" ? "M-4,-4L4,4M4,-4L-4,4" : "")} strokeWidth={1.8} />
            </svg>
            {meaning}
          </li>
        ))}
    </ul>
  );
}
