import { max, sum } from "d3-array";
import { scaleBand, scaleLinear } from "d3-scale";
import type { ReactElement } from "react";
import { textWidth } from "../draw/parts/Label.tsx";
import { countText, shortened } from "../engine/quantities.ts";
import { type Bar, type BarsChart, inkOf, usedParts } from "./chart.ts";
import { BottomAxis, type Drawing, figureText, legendOf, Mark, ticksOf, typeSize } from "./parts.tsx";

export function Bars({ chart, width, height, palette }: Drawing<BarsChart>): ReactElement {
  const [{ bars, unit }, parts] = [chart, usedParts(chart)];
  const totalOf = (bar: Bar, upTo = parts.length): number => sum(parts.slice(0, upTo), ([key]) => bar.parts[key]);
  const endOf = (bar: Bar): string => [figureText(totalOf(bar)), bar.note].filter(Boolean).join(" · ");
  const widest = (text: (bar: Bar) => string): number => max(bars, (bar) => textWidth(text(bar), typeSize)) ?? 0;
  const [legend, top] = legendOf(
    chart.parts.length > 1 ? parts.map(([, name, colour]) => [name, colour]) : [],
    width,
    palette,
  );
  const area = {
    left: widest(({ label }) => shortened(label, 20)) + 16,
    right: width - widest(endOf) - 10,
    top,
    bottom: height - 35,
  };
  const x = scaleLinear([0, max(bars, (bar) => totalOf(bar)) || 1], [area.left, area.right]);
  const y = scaleBand(
    bars.map(({ label }) => label),
    [area.top, area.bottom],
  ).padding(0.22);
  const thickness = Math.min(34, y.bandwidth());
  return (
    <>
      {legend}
      <BottomAxis ticks={ticksOf(x, 80, true)} title={unit} area={area} palette={palette} grid />
      {bars.map((bar) => {
        const middle = (y(bar.label) ?? 0) + y.bandwidth() / 2;
        return (
          <g key={bar.label}>
            <text x={area.left - 8} y={middle + 4} textAnchor="end">
              {shortened(bar.label, 20)}
            </text>
            {parts.map(([key, name, colour], before) => (
              <Mark key={key} title={`${bar.label}, ${name}: ${countText(bar.parts[key] ?? 0)}`} onPress={bar.onPress}>
                <rect
                  x={x(totalOf(bar, before))}
                  y={middle - thickness / 2}
                  width={x(bar.parts[key] ?? 0) - area.left}
                  height={thickness}
                  fill={inkOf(palette, bar.colour ?? colour)}
                  stroke={palette.card}
                />
              </Mark>
            ))}
            <text fontWeight={600} x={x(totalOf(bar)) + 6} y={middle + 4}>
              {endOf(bar)}
            </text>
          </g>
        );
      })}
    </>
  );
}
