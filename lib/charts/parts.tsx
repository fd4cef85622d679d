// What every chart has: axes, a key, and marks that can be pressed.
import type { ScaleLinear } from "d3-scale";
import type { ReactElement, ReactNode } from "react";
import type { Palette } from "../draw/palette.ts";
import { textWidth } from "../draw/parts/Label.tsx";
import { compactText } from "../engine/quantities.ts";
import { type Colour, inkOf } from "./chart.ts";

export const typeSize = 12.5;

export interface Drawing<Chart> {
  chart: Chart;
  width: number;
  height: number;
  palette: Palette;
}

export function figureText(value: number, compactFrom = 1e4): string {
  return value < 100 && !Number.isInteger(value)
    ? String(Number(value.toPrecision(3)))
    : compactText(Math.round(value), compactFrom, 3);
}

export function ratioText(ratio: number): string {
  return ratio.toFixed(ratio < 10 ? 2 : 0);
}

export type Tick = [position: number, text: string];

export function ticksOf(scale: ScaleLinear<number, number>, spacing: number, whole = false): Tick[] {
  const [from = 0, to = 0] = scale.range();
  return scale
    .ticks(Math.max(2, Math.abs(to - from) / spacing))
    .flatMap((value): Tick[] => (whole && !Number.isInteger(value) ? [] : [[scale(value), figureText(value, 1e3)]]));
}

interface AxisProps {
  ticks: Tick[];
  title: string;
  /** The edges of the plotted area. */
  area: { left: number; right: number; top: number; bottom: number };
  palette: Palette;
}

export function BottomAxis({
  ticks,
  title,
  area: { left, right, top, bottom },
  palette,
  grid,
}: AxisProps & { grid?: boolean }): ReactElement {
  return (
    <g fontSize={12} fill={palette.muted.ink} textAnchor="middle">
      {ticks.map(([x, text]) => (
        <g key={x}>
          <line x1={x} x2={x} y1={grid ? top : bottom} y2={bottom + 4} stroke={palette.line} />
          <text x={x} y={bottom + 16}>
            {text}
          </text>
        </g>
      ))}
      <text x={(left + right) / 2} y={bottom + 32}>
        {title}
      </text>
    </g>
  );
}

export function LeftAxis({ ticks, title, area: { left, right, top }, palette }: AxisProps): ReactElement {
  return (
    <g fontSize={12} fill={palette.muted.ink}>
      <text y={top - 13}>{title}</text>
      {ticks.map(([y, text]) => (
        <g key={y}>
          <line x1={left} x2={right} y1={y} y2={y} stroke={palette.line} />
          <text x={left - 6} y={y + 4} textAnchor="end">
            {text}
          </text>
        </g>
      ))}
    </g>
  );
}

/** A key to the colours, in as many lines as it needs; and its height. */
export function legendOf(keys: [name: string, Colour][], width: number, palette: Palette): [ReactElement, number] {
  let [x, y] = [0, 0];
  const items = keys.map(([name, colour]) => {
    // Capitals are wider than the average letter.
    const own = textWidth(name, 11.5) + 3 * (name.match(/[A-Z]/g)?.length ?? 0) + 26;
    if (x > 0 && x + own > width + 10) [x, y] = [0, y + 17];
    x += own;
    return (
      <g key={name} transform={`translate(${x - own},${y})`}>
        <rect y={2} width={10} height={10} rx={2} fill={inkOf(palette, colour)} />
        <text x={15} y={11.5}>
          {name}
        </text>
      </g>
    );
  });
  return [
    <g key="legend" fontSize={12} fill={palette.muted.ink}>
      {items}
    </g>,
    keys.length > 0 ? y + 19 : 0,
  ];
}

/** A mark that a pointer can press. A keyboard has the same choices in the chart's table. */
export function Mark({
  title,
  onPress,
  children,
}: {
  title: string;
  onPress?(): void;
  children: ReactNode;
}): ReactElement {
  return (
    <g className={onPress && "pressable"} onPointerUp={(event) => event.button === 0 && onPress?.()}>
      <title>{title}</title>
      {children}
    </g>
  );
}
