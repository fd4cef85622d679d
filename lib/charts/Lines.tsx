import { least, max, median, min, range } from "d3-array";
import { scaleLinear, scaleSymlog } from "d3-scale";
import { line } from "d3-shape";
import { type PointerEvent, type ReactElement, useState } from "react";
import { textWidth } from "../draw/parts/Label.tsx";
import { countText, shortened } from "../engine/quantities.ts";
import { inkOf, type LinesChart, type Point } from "./chart.ts";
import { BottomAxis, type Drawing, figureText, LeftAxis, type Tick, ticksOf } from "./parts.tsx";

/** `lib/` is checked without the browser's types. */
interface Measurable {
  getBoundingClientRect(): Record<"left" | "top" | "width" | "height", number>;
}

/** Lines that coincide can still be told apart. */
const dashes = [undefined, "9 4", "3 3", "12 3 3 3"];
const labelHeight = 14;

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

export function Lines({ chart, width, height, palette }: Drawing<LinesChart>): ReactElement {
  const { series, xTitle, yTitle, xEnd, categories, marks = [], mayBeLog } = chart;
  const [pointer, setPointer] = useState<[number, number]>();
  const area = {
    left: 46,
    right: width - 28 - (max(series, ({ label }) => textWidth(shortened(label, 18), 12.5)) ?? 0),
    top: 24,
    bottom: height - 35,
  };
  const x = scaleLinear(categories ? [-0.25, xEnd + 0.25] : [0, xEnd || 1], [area.left, area.right]);
  const values = series.flatMap(({ points }) => points.map(({ value, spread }) => spread?.[1] ?? value));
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
    const box = (currentTarget as unknown as Measurable).getBoundingClientRect();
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
          fill={from === to ? palette.plain.ink : palette.plain.wash}
        />
      ))}
      <LeftAxis
        ticks={yTicks}
        title={pointed ? "" : isLog ? `${yTitle}, on a log scale` : yTitle}
        area={area}
        palette={palette}
      />
      <BottomAxis ticks={ticks} title={xTitle} area={area} palette={palette} />
      {series.map(({ label, number, points }, position) => {
        const ink = inkOf(palette, number);
        const stroke = { fill: "none", stroke: ink, strokeWidth: 2, strokeDasharray: dashes[number % dashes.length] };
        const path = line<Point>(
          (point) => x(point.x),
          (point) => y(point.value),
        )(points);
        return (
          <g key={label} fill={ink}>
            <path d={path ?? ""} strokeLinejoin="round" {...stroke} />
            {points.map(
              ({ x: at, spread }) =>
                spread && (
                  <path
                    key={at}
                    d={`M${x(at) - 5},${y(spread[0])}h10h-5V${y(spread[1])}h-5h10`}
                    fill="none"
                    stroke={ink}
                    strokeWidth={1.5}
                  />
                ),
            )}
            {points.length <= 32 &&
              points.map((point) => <circle key={point.x} cx={x(point.x)} cy={y(point.value)} r={3.2} />)}
            <path d={`M${area.right + 4},${labelYs[position]}h14`} {...stroke} />
            <text fontWeight={600} x={area.right + 22} y={(labelYs[position] ?? 0) + 4}>
              {shortened(label, 18)}
            </text>
          </g>
        );
      })}
      {pointed && (
        <g fill={inkOf(palette, pointed.one.number)}>
          <circle cx={x(pointed.point.x)} cy={y(pointed.point.value)} r={6} fillOpacity={0.35} />
          <text fontWeight={600} y={11}>
            {`${shortened(pointed.one.label, 18)} at ${categories?.[pointed.point.x] ?? countText(pointed.point.x)}: ${figureText(pointed.point.value)} ${yTitle}`}
          </text>
        </g>
      )}
      <rect
        className="pressable"
        width={width}
        height={height}
        fillOpacity={0}
        onPointerMove={(event) => setPointer(placeOf(event))}
        onPointerLeave={() => setPointer(undefined)}
        onPointerUp={(event) => event.button === 0 && nearest(placeOf(event))?.point.onPress?.()}
      />
    </>
  );
}
