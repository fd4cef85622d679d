import { max, range, sum } from "d3-array";
import { scaleBand, scaleLinear } from "d3-scale";
import type { ReactElement, ReactNode } from "react";
import { counted } from "../../../lib/engine/quantities.ts";
import type { SampledLane } from "../../state/runs.ts";
import { ChartCard, type Table } from "../../ui/charts/ChartCard.tsx";
import {
  BottomAxis,
  figureText,
  LeftAxis,
  Mark,
  Plot,
  seriesColour,
  type Tick,
  ticksOf,
} from "../../ui/charts/frame.tsx";
import { visitRun } from "./visits.ts";

export function WalkLengths({ lane, picker }: { lane: SampledLane; picker: ReactNode }): ReactElement {
  const bins = Object.entries(lane.breakdowns.walkLengths).map(([key, value = 0]) => {
    const length = Number(key);
    return { length, value, onPress: () => visitRun(lane.job, lane.walksFrom[length], { walk: length }) };
  });
  const walks = sum(bins, ({ value }) => value);
  const mean =
    walks > 0
      ? `; the mean is ${figureText(sum(bins, ({ length, value }) => length * value) / walks)}`
      : "; there was none";
  const table = (): Table => ({
    columns: ["references", "walks"],
    rows: bins.map((bin) => [String(bin.length), [bin]]),
  });
  return (
    <ChartCard title="Walk lengths" controls={picker} table={table}>
      <Plot name="Completed walks, by their references">
        {([width, height]) => {
          const area = { left: 46, right: width - 4, top: 24, bottom: height - 35 };
          const x = scaleBand(range(1, Math.max(8, max(bins, ({ length }) => length) ?? 0) + 1), [
            area.left,
            area.right,
          ]).padding(0.15);
          const y = scaleLinear([0, max(bins, ({ value }) => value) ?? 1], [area.bottom, area.top]).nice(4);
          const ticks = x
            .domain()
            .flatMap((length): Tick[] =>
              length % Math.ceil(20 / x.step()) === 0 ? [[(x(length) ?? 0) + x.bandwidth() / 2, String(length)]] : [],
            );
          return (
            <>
              <LeftAxis ticks={ticksOf(y, 45, true)} title="completed walks" area={area} />
              <BottomAxis ticks={ticks} title={`references in a walk${mean}`} area={area} />
              {bins.map(({ length, value, onPress }) => {
                // A rare length must still be seen, and be easy to press.
                const top = Math.min(y(value), area.bottom - 2);
                return (
                  <Mark
                    key={length}
                    title={`${counted(value, "walk")} of ${counted(length, "reference")}`}
                    onPress={onPress}
                  >
                    <rect
                      x={x(length)}
                      y={area.top}
                      width={x.bandwidth()}
                      height={area.bottom - area.top}
                      fill="transparent"
                    />
                    <rect
                      x={x(length)}
                      y={top}
                      width={x.bandwidth()}
                      height={area.bottom - top}
                      fill={seriesColour(lane.number)}
                    />
                  </Mark>
                );
              })}
            </>
          );
        }}
      </Plot>
    </ChartCard>
  );
}
