import { least, max, median, min, range } from "d3-array";
import { scaleLinear, scaleSymlog } from "d3-scale";
import { line } from "d3-shape";
import { type PointerEvent, type ReactElement, useState } from "react";
import { textWidth } from "../../../lib/draw/parts/Label.tsx";
import { countText, shortened } from "../../../lib/engine/quantities.ts";
import type { Figure, Table } from "./ChartCard.tsx";
import { BottomAxis, figureText, LeftAxis, Plot, type Size, seriesColour, type Tick, ticksOf } from "./frame.tsx";

export interface Point extends Figure {
  x: number;
}

export interface Series {
  label: string;
  /** Its lane's, which gives it its colour and its dashes. */
  number: number;
  points: Point[];
}

interface Props {
  series: Series[];
  xTitle: string;
  yTitle: string;
  xEnd: number;
  /** Names for x = 0, 1, 2 and so on, if x is no quantity. */
  categories?: string[];
  /** Ranges of x to shade. A range of no width is a line. */
  marks?: [number, number][];
  /** The scale turns logarithmic if a few points would flatten all the others. */
  mayBeLog?: boolean;
}

/** Lines that coincide can still be told apart. */
const dashes = ["none", "9 4", "3 3", "12 3 3 3"];
const labelHeight = 14;

export function linesTable({ series, xTitle, categories }: Props): Table {
  const xs = [...new Set(series.flatMap(({ points }) => points.map(({ x }) => x)))].sort((a, b) => a - b);
  return {
    columns: [xTitle, ...series.map(({ label }) => label)],
    rows: xs.map((x) => [
      categories?.[x] ?? countText(x),
      series.map(({ points }) => points.find((point) => point.x === x)),
    ]),
  };
}

/** Heights as near to those wanted as labels allow, in the same order and not below `bottom`. */
function spread(wanted: number[], bottom: number): number[] {
  const order = wanted.map((y, index) => ({ y, index })).sort((a, b) => a.y - b.y);
  const placed: number[] = [];
  let above = Number.NEGATIVE_INFINITY;
  order.forEach(({ y, index }, rank) => {
    above = Math.min(Math.max(y, above + labelHeight), bottom - (order.length - 1 - rank) * labelHeight);
    placed[index] = above;
  });
  return placed;
}

function verticalScale(
  values: number[],
  heights: [number, number],
  isLog = false,
): { y(value: number): number; yTicks: Tick[] } {
  const highest = max(values) || 1;
  if (!isLog) {
    const y = scaleLinear([0, highest], heights).nice(4);
    return { y, yTicks: ticksOf(y, 45) };
  }
  // It is linear near zero, which has no logarithm.
  const [low, high] = [Math.floor(Math.log10(min(values.filter(Boolean)) ?? 1)), Math.ceil(Math.log10(highest))];
  const y = scaleSymlog([0, 10 ** high], heights).constant(10 ** low / 2);
  return {
    y,
    yTicks: [0, ...range(low, high + 1).map((power) => 10 ** power)].map((value) => [y(value), figureText(value, 1e3)]),
  };
}

export function Lines(props: Props): ReactElement {
  return <Plot name={`${props.yTitle}, by ${props.xTitle}`}>{(size) => <Drawing {...props} size={size} />}</Plot>;
}

function Drawing({
  series,
  xTitle,
  yTitle,
  xEnd,
  categories,
  marks = [],
  mayBeLog,
  size: [width, height],
}: Props & { size: Size }): ReactElement {
  const [pointer, setPointer] = useState<[number, number]>();
  const area = {
    left: 46,
    right: width - 28 - (max(series, ({ label }) => textWidth(shortened(label, 18), 12.5)) ?? 0),
    top: 24,
    bottom: height - 35,
  };
  const x = scaleLinear(categories ? [-0.25, xEnd + 0.25] : [0, xEnd || 1], [area.left, area.right]);
  const values = series.flatMap(({ points }) => points.map(({ value }) => value));
  const isLog = mayBeLog && (max(values) ?? 0) > 25 * (median(values.filter(Boolean)) ?? Infinity);
  const { y, yTicks } = verticalScale(values, [area.bottom, area.top], isLog);
  const every = Math.ceil(((categories?.length ?? 0) * 60) / (area.right - area.left));
  const ticks =
    categories?.flatMap((name, index): Tick[] => (index % every === 0 ? [[x(index), shortened(name, 9)]] : [])) ??
    ticksOf(x, 80, true);
  const labelYs = spread(
    series.map(({ points }) => y(points.at(-1)?.value ?? 0)),
    area.bottom,
  );

  const nearest = ([atX, atY]: [number, number]) =>
    least(
      series.flatMap((one) => one.points.map((point) => ({ one, point }))),
      ({ point }) => Math.hypot(2 * (x(point.x) - atX), y(point.value) - atY),
    );
  const placeOf = ({ clientX, clientY, currentTarget }: PointerEvent): [number, number] => {
    const box = currentTarget.getBoundingClientRect();
    return [((clientX - box.left) * width) / box.width, ((clientY - box.top) * height) / box.height];
  };
  const pointed = pointer && nearest(pointer);
  return (
    <>
      {marks.map(([from, to]) => (
        <rect
          key={from}
          x={x(from) - 1}
          width={x(to) - x(from) + 2}
          y={area.top}
          height={area.bottom - area.top}
          fill={from === to ? "var(--plain)" : "var(--plain-wash)"}
        />
      ))}
      <LeftAxis ticks={yTicks} title={pointed ? "" : isLog ? `${yTitle}, on a log scale` : yTitle} area={area} />
      <BottomAxis ticks={ticks} title={xTitle} area={area} />
      {series.map(({ label, number, points }, position) => (
        <g key={label} style={{ color: seriesColour(number) }}>
          <path
            className="series"
            d={
              line<Point>(
                (point) => x(point.x),
                (point) => y(point.value),
              )(points) ?? ""
            }
            strokeDasharray={dashes[number % dashes.length]}
          />
          {points.length <= 32 &&
            points.map((point) => (
              <circle key={point.x} cx={x(point.x)} cy={y(point.value)} r={3.2} fill="currentColor" />
            ))}
          <path
            className="series"
            d={`M${area.right + 4},${labelYs[position]}h14`}
            strokeDasharray={dashes[number % dashes.length]}
          />
          <text className="strong" x={area.right + 22} y={(labelYs[position] ?? 0) + 4}>
            {shortened(label, 18)}
          </text>
        </g>
      ))}
      {pointed && (
        <g style={{ color: seriesColour(pointed.one.number) }}>
          <circle className="series" cx={x(pointed.point.x)} cy={y(pointed.point.value)} r={6} />
          <text
            className="strong"
            y={11}
          >{`${shortened(pointed.one.label, 18)} at ${categories?.[pointed.point.x] ?? countText(pointed.point.x)}: ${figureText(pointed.point.value)} ${yTitle}`}</text>
        </g>
      )}
      <rect
        className="pressable"
        width={width}
        height={height}
        fill="transparent"
        onPointerMove={(event) => setPointer(placeOf(event))}
        onPointerLeave={() => setPointer(undefined)}
        onPointerUp={(event) => event.button === 0 && nearest(placeOf(event))?.point.onPress?.()}
      />
    </>
  );
}
