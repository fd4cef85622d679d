import type { ReactElement } from "react";
import { Label } from "../../draw/parts/Label.tsx";
import { useScene } from "../../draw/scene.ts";
import type { Counters } from "../../engine/generated.ts";
import { compactText } from "../../engine/quantities.ts";
import { countersShown } from "../../text/counters.ts";
import { notationFor } from "../../text/notation.ts";
import type { LaneSnapshot } from "../slide-data.ts";
import { type Area, divided } from "./layout.ts";

/** In a row or a column, as the area's shape suggests. */
export function CounterTiles({
  area,
  shot,
  brief,
}: {
  area: Area;
  shot?: LaneSnapshot;
  brief?: boolean;
}): ReactElement {
  const scene = useScene();
  const [{ lane, snapshot }, { palette }] = [shot ?? scene, scene];
  const isBrief = brief || (area.width < 700 && area.height < 100);
  const names = countersShown(lane).filter((name) => !isBrief || (name !== "tlbMisses" && name !== "guestFaults"));
  return (
    <g>
      {[...divided(area, names.length, area.width > area.height * 2).entries()].map(
        ([number, { x, y, width, height }]) => {
          const name = names[number] as keyof Counters;
          const size = Math.min(40, height * 0.48);
          const top = y + (height - size - 22) / 2;
          return (
            <g key={name} data-counter={name}>
              <rect x={x} y={y} width={width} height={height} rx={9} fill={palette.muted.wash} />
              <Label at={[x + 12, top + 9]} anchor="start" size={18} fit={width - 16}>
                {name === "references" ? "Table references" : notationFor(lane).counter(name)}
              </Label>
              <Label
                at={[x + 12, top + 22 + size / 2]}
                anchor="start"
                size={size}
                fit={(width - 24) / 1.15}
                tone="plain"
                bold
              >
                {compactText(snapshot.counters[name], 1e5)}
              </Label>
            </g>
          );
        },
      )}
    </g>
  );
}
