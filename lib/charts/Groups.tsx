import { max, range } from "d3-array";
import { scaleBand, scaleLinear } from "d3-scale";
import type { ReactElement } from "react";
import { clipped, textWidth } from "../draw/parts/Label.tsx";
import { countText, shortened } from "../engine/quantities.ts";
import { type GroupsChart, inkOf } from "./chart.ts";
import { BottomAxis, type Drawing, LeftAxis, legendOf, Mark, ratioText, type Tick, ticksOf } from "./parts.tsx";

const valueSize = 11;

export function Groups({ chart, width, height, palette }: Drawing<GroupsChart>): ReactElement {
  const { series, categories, ratios } = chart;
  const [legend, below] = legendOf(
    ratios ? series.map(({ label, number }) => [shortened(label, 24), number]) : [],
    width,
    palette,
  );
  const area = { left: 46, right: width - 4, top: below + 24, bottom: height - (ratios ? 20 : 35) };
  const group = scaleBand(range(categories.length), [area.left, area.right]).padding(ratios ? 0.2 : 0.15);
  const barWidth = Math.min(44, group.bandwidth() / series.length);
  const middleOf = (x: number): number => (group(x) ?? 0) + group.bandwidth() / 2;
  // A value lies flat above its bar if there is room, and otherwise stands on end.
  const isFlat = barWidth >= textWidth("0.00", valueSize);
  const showsValues = ratios && barWidth >= valueSize;
  const highest =
    max(
      series.flatMap(({ points }) => points),
      ({ value }) => value,
    ) ?? 1;
  const y = scaleLinear([0, highest], [area.bottom, area.top + (showsValues && !isFlat ? 18 : 4)]);
  if (!ratios) y.nice(4);
  const every = ratios ? 1 : Math.ceil(20 / group.step());
  const ticks = categories.flatMap((name, x): Tick[] =>
    (x + 1) % every === 0 ? [[middleOf(x), ratios ? clipped(name, group.step(), 12) : name]] : [],
  );
  return (
    <>
      {legend}
      {ratios?.hasMean && (
        <rect
          x={middleOf(categories.length - 1) - group.step() / 2}
          y={area.top - 10}
          width={group.step()}
          height={area.bottom - area.top + 10}
          fill={palette.muted.wash}
        />
      )}
      <LeftAxis ticks={ticksOf(y, 40, !ratios)} title={chart.yTitle} area={area} palette={palette} />
      <BottomAxis ticks={ticks} title={ratios ? "" : chart.xTitle} area={area} palette={palette} />
      {series.flatMap(({ label, number, points }, position) =>
        points.map(({ x, value, onPress }) => {
          const left = middleOf(x) + (position - series.length / 2) * barWidth;
          // A small figure must still be seen, and be easy to press.
          const top = Math.min(y(value), area.bottom - 2);
          const place = `translate(${left + barWidth / 2},${top - 3})`;
          return (
            <Mark key={`${label} ${x}`} title={`${categories[x]}, ${label}: ${countText(value)}`} onPress={onPress}>
              <rect x={left} y={area.top} width={barWidth} height={area.bottom - area.top} fillOpacity={0} />
              <rect
                x={left}
                y={top}
                width={barWidth}
                height={area.bottom - top}
                fill={inkOf(palette, number)}
                stroke={palette.card}
              />
              {showsValues && (
                <text
                  transform={isFlat ? place : `${place} rotate(-90)`}
                  y={isFlat ? 0 : 4}
                  fontSize={valueSize}
                  textAnchor={isFlat ? "middle" : "start"}
                >
                  {ratioText(value)}
                </text>
              )}
            </Mark>
          );
        }),
      )}
    </>
  );
}
