// What every chart has: a size, axes and colours.
import type { ScaleLinear } from "d3-scale";
import { type ReactElement, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { compactText } from "../../../lib/engine/quantities.ts";

export type Size = [width: number, height: number];

/** Charts are laid out in sixteenths of the root's font size, so they grow with the rest of the page. */
export function Plot({ name, children }: { name: string; children(size: Size): ReactNode }): ReactElement {
  const box = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Size>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const unit = Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
      if (entry) setSize([entry.contentRect.width / unit, entry.contentRect.height / unit]);
    });
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={box} className="plot">
      {size && (
        <svg viewBox={`0 0 ${size.join(" ")}`} role="img" aria-label={`${name}. The table has the same figures.`}>
          {children(size)}
        </svg>
      )}
    </div>
  );
}

export function seriesColour(number: number): string {
  return `var(--series-${number % 8})`;
}

export function figureText(value: number, compactFrom = 1e4): string {
  return value < 100 && !Number.isInteger(value)
    ? String(Number(value.toPrecision(3)))
    : compactText(Math.round(value), compactFrom, 3);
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
}

export function BottomAxis({
  ticks,
  title,
  area: { left, right, top, bottom },
  grid,
}: AxisProps & { grid?: boolean }): ReactElement {
  return (
    <g className="axis" textAnchor="middle">
      {ticks.map(([x, text]) => (
        <g key={x}>
          <line x1={x} x2={x} y1={grid ? top : bottom} y2={bottom + 4} />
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

export function LeftAxis({ ticks, title, area: { left, right } }: AxisProps): ReactElement {
  return (
    <g className="axis">
      <text y={11}>{title}</text>
      {ticks.map(([y, text]) => (
        <g key={y}>
          <line x1={left} x2={right} y1={y} y2={y} />
          <text x={left - 6} y={y + 4} textAnchor="end">
            {text}
          </text>
        </g>
      ))}
    </g>
  );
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
