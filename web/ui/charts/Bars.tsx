import { max, sum } from "d3-array";
import { scaleBand, scaleLinear } from "d3-scale";
import type { ReactElement } from "react";
import { textWidth } from "../../../lib/draw/parts/Label.tsx";
import { countText, shortened } from "../../../lib/engine/quantities.ts";
import type { Table } from "./ChartCard.tsx";
import { BottomAxis, figureText, Mark, Plot, ticksOf } from "./frame.tsx";

export interface Bar {
  label: string;
  /** By the key of each part. */
  parts: Record<string, number | undefined>;
  /** In place of its parts' colours. */
  colour?: string;
  /** After its total. */
  note?: string;
  onPress?(): void;
}

export type Part = [key: string, name: string, colour: string];

interface Props {
  bars: Bar[];
  parts: Part[];
  unit: string;
}

function usedParts({ bars, parts }: Props): Part[] {
  return parts.filter(([key]) => parts.length === 1 || bars.some((bar) => bar.parts[key]));
}

export function barsTable(props: Props): Table {
  const parts = usedParts(props);
  return {
    columns: [props.unit, ...parts.map(([, name]) => name)],
    rows: props.bars.map(({ label, parts: values, onPress }) => [
      label,
      parts.map(([key]) => ({ value: values[key] ?? 0, onPress })),
    ]),
  };
}

/** A bar for each lane, stacked from its parts. */
export function Bars(props: Props): ReactElement {
  const [{ bars, unit }, parts] = [props, usedParts(props)];
  const totalOf = (bar: Bar, upTo = parts.length): number => sum(parts.slice(0, upTo), ([key]) => bar.parts[key]);
  const endOf = (bar: Bar): string => [figureText(totalOf(bar)), bar.note].filter(Boolean).join(" · ");
  const widest = (text: (bar: Bar) => string): number => max(bars, (bar) => textWidth(text(bar), 12.5)) ?? 0;
  return (
    <>
      {props.parts.length > 1 && (
        <ul className="keys">
          {parts.map(([key, name, colour]) => (
            <li key={key}>
              <span style={{ background: colour }} />
              {name}
            </li>
          ))}
        </ul>
      )}
      <Plot name={unit}>
        {([width, height]) => {
          const area = {
            left: widest(({ label }) => shortened(label, 20)) + 16,
            right: width - widest(endOf) - 10,
            top: 0,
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
              <BottomAxis ticks={ticksOf(x, 80, true)} title={unit} area={area} grid />
              {bars.map((bar) => {
                const middle = (y(bar.label) ?? 0) + y.bandwidth() / 2;
                return (
                  <g key={bar.label}>
                    <text x={area.left - 8} y={middle + 4} textAnchor="end">
                      {shortened(bar.label, 20)}
                    </text>
                    {parts.map(([key, name, colour], before) => (
                      <Mark
                        key={key}
                        title={`${bar.label}, ${name}: ${countText(bar.parts[key] ?? 0)}`}
                        onPress={bar.onPress}
                      >
                        <rect
                          x={x(totalOf(bar, before))}
                          y={middle - thickness / 2}
                          width={x(bar.parts[key] ?? 0) - area.left}
                          height={thickness}
                          fill={bar.colour ?? colour}
                          stroke="var(--card)"
                        />
                      </Mark>
                    ))}
                    <text className="strong" x={x(totalOf(bar)) + 6} y={middle + 4}>
                      {endOf(bar)}
                    </text>
                  </g>
                );
              })}
            </>
          );
        }}
      </Plot>
    </>
  );
}
