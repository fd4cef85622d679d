import { scaleLog } from "d3-scale";
import { line } from "d3-shape";
import type { ReactElement } from "react";
import type { Point } from "../../draw/geometry.ts";
import type { ToneName } from "../../draw/palette.ts";
import { Label } from "../../draw/parts/Label.tsx";
import { Node } from "../../draw/parts/Node.tsx";
import { canvas, useScene } from "../../draw/scene.ts";
import type { Sample } from "../../engine/generated.ts";
import { breakEven, rateText, thresholdsOf } from "./figures.ts";

const [left, right, top, bottom] = [500, canvas.width - 2, 86, 356];
/** A log scale has no zero, so each axis keeps a margin for it. */
const margin = 36;
const mostMisses = 1000;

function decadesAround(values: number[]): [number, number] {
  const powers = values.filter((value) => value > 0).map(Math.log10);
  return [10 ** Math.max(-12, Math.floor(Math.min(...powers) - 0.3)), 10 ** Math.ceil(Math.max(...powers) + 0.3)];
}

/** The samples by their miss and fault rates, over the thresholds. */
export function Plane({ samples }: { samples: Sample[] }): ReactElement {
  const { lane, palette } = useScene();
  const limits = thresholdsOf(lane);
  const [fewestMisses] = decadesAround([1, limits.missesLower, ...samples.map(({ inputs }) => inputs.missRate)]);
  const faultRange = decadesAround([
    1e-2,
    limits.faultsLower,
    limits.faultsUpper,
    ...samples.map(({ inputs }) => inputs.faultRate),
  ]);
  const [xScale, yScale] = [
    scaleLog([fewestMisses, mostMisses], [left + margin, right - 12]).clamp(true),
    scaleLog(faultRange, [bottom - margin, top + 8]).clamp(true),
  ];
  const x = (misses: number): number => (misses > 0 ? xScale(misses) : left + margin / 3);
  const y = (faults: number): number => (faults > 0 ? yScale(faults) : bottom - margin / 3);
  const diagonal = (ratio: number): Point[] => {
    const ends = [Math.max(fewestMisses, faultRange[0] / ratio), Math.min(mostMisses, faultRange[1] / ratio)] as const;
    return ends[0] < ends[1] ? ends.map((misses) => [x(misses), y(misses * ratio)]) : [];
  };
  const regions: [rule: number, tone: ToneName, from: Point, to: Point][] = [
    [1, "shadow", [x(limits.missesUpper), y(0.8 * limits.faultsUpper)], [right, bottom]],
    [2, "guest", [left, top], [x(0.8 * limits.missesUpper), y(limits.faultsUpper)]],
    [3, "plain", [left, y(limits.faultsLower)], [x(limits.missesLower), bottom]],
  ];
  const even = breakEven(lane);
  const places = samples.map(({ inputs }): Point => [x(inputs.missRate), y(inputs.faultRate)]);
  return (
    <g>
      {regions.map(([rule, tone, [fromX, fromY], [toX, toY]]) => (
        <g key={rule}>
          <rect x={fromX} y={fromY} width={toX - fromX} height={toY - fromY} fill={palette[tone].wash} />
          <Label
            at={rule === 1 ? [toX - 5, fromY + 34] : [fromX + 5, rule === 2 ? fromY + 12 : toY - 28]}
            anchor={rule === 1 ? "end" : "start"}
            tone={tone}
            size={12}
            bold
          >
            {`rule ${rule}`}
          </Label>
        </g>
      ))}
      {[limits.ratioUpper, limits.ratioLower].map((ratio, bound) => (
        <path key={bound === 0 ? "upper" : "lower"} d={line()(diagonal(ratio)) ?? ""} stroke={palette.muted.ink} />
      ))}
      {even && (
        <path d={line()(diagonal(even)) ?? ""} stroke={palette.plain.ink} strokeWidth={1.6} strokeDasharray="6 4" />
      )}
      <rect x={left} y={top} width={right - left} height={bottom - top} fill="none" stroke={palette.outline} />
      {[0, ...decadesIn(xScale.domain(), 6)].map((misses) => (
        <Label key={misses} at={[x(misses), bottom + 11]} size={11.5}>
          {rateText(misses)}
        </Label>
      ))}
      {[0, ...decadesIn(faultRange, 8)].map((faults) => (
        <Label key={faults} at={[left - 5, y(faults)]} anchor="end" size={11.5}>
          {rateText(faults)}
        </Label>
      ))}
      <Label at={[(left + right) / 2, bottom + 28]} size={12}>
        TLB misses per 1,000 instructions
      </Label>
      <g transform={`translate(${left - 48},${(top + bottom) / 2}) rotate(-90)`}>
        <Label at={[0, 0]} size={12}>
          guest faults per 1,000
        </Label>
      </g>
      <path d={line()(places) ?? ""} fill="none" stroke={palette.outline} />
      {samples.map(({ number, shadow }, position) => (
        <Node
          key={number}
          at={places[position] as Point}
          radius={5}
          shape={shadow ? "hexagon" : "square"}
          tone={shadow ? "shadow" : "guest"}
          state={position === samples.length - 1 ? "current" : "past"}
          text=""
        />
      ))}
      <LineKey x={left - 30} text="ratio bounds" />
      {even && <LineKey x={left + 90} text={`break-even by the prices: ${rateText(even)}`} dashed />}
    </g>
  );
}

/** At most `most` powers of ten, evenly spaced. */
function decadesIn([low = 1, high = 1]: number[], most: number): number[] {
  const [first, last] = [Math.round(Math.log10(low)), Math.round(Math.log10(high))];
  const step = Math.ceil((last - first + 1) / most);
  return Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, above) => 10 ** (first + above * step));
}

function LineKey({ x, text, dashed }: { x: number; text: string; dashed?: boolean }): ReactElement {
  const { palette } = useScene();
  return (
    <g>
      <path
        d={`M${x},411h22`}
        stroke={palette[dashed ? "plain" : "muted"].ink}
        strokeWidth={dashed ? 1.6 : 1}
        strokeDasharray={dashed ? "6 4" : undefined}
      />
      <Label at={[x + 28, 411]} anchor="start" size={12}>
        {text}
      </Label>
    </g>
  );
}
