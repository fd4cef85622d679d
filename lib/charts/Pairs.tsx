import { max } from "d3-array";
import { scaleLinear } from "d3-scale";
import type { ReactElement } from "react";
import { textWidth } from "../draw/parts/Label.tsx";
import type { PairsChart } from "./chart.ts";
import { type Drawing, legendOf, Mark, ratioText, typeSize } from "./parts.tsx";

/** How far from the paper's a figure may be, and still count as near. */
export const nearness = 0.25;

export function Pairs({ chart: { pairs }, width, height, palette }: Drawing<PairsChart>): ReactElement {
  const ours = pairs.some(({ isRecorded }) => isRecorded) ? "Pagewalk, as recorded" : "Pagewalk, run here";
  const [legend, top] = legendOf(
    [
      ["the paper, and a quarter either way", "outline"],
      [ours, "guest"],
    ],
    width,
    palette,
  );
  const widest = max(pairs, ({ label }) => textWidth(label, typeSize)) ?? 0;
  // Where labels would leave no room for bars, they stand above them.
  const left = widest < 0.55 * width ? widest + 10 : 0;
  const highest = max(pairs, ({ reported, modelled }) => Math.max(reported * (1 + nearness), modelled)) ?? 1;
  const x = scaleLinear([0, highest], [left, width - 38]);
  const pitch = Math.min(84, (height - top - 4) / pairs.length);
  const thickness = Math.min(26, (pitch - (left ? 9 : 24)) / 2);
  const text = (value: number): string => (highest < 20 ? `${ratioText(value)}×` : String(value));
  return (
    <>
      {legend}
      {pairs.map(({ label, reported, modelled, onPress }, row) => {
        const middle = top + 4 + (row + 0.5) * pitch + (left ? 0 : 7);
        const [from, to] = [x(reported * (1 - nearness)), x(reported * (1 + nearness))];
        return (
          <Mark
            key={label}
            title={`${label}: ${text(reported)} in the paper, ${text(modelled)} here`}
            onPress={onPress}
          >
            <text
              x={left && left - 10}
              y={left ? middle + 4 : middle - thickness - 5}
              textAnchor={left ? "end" : "start"}
            >
              {label}
            </text>
            <rect
              x={from}
              y={middle - thickness - 2}
              width={to - from}
              height={2 * thickness + 4}
              rx={3}
              fill={palette.plain.wash}
            />
            <rect
              x={left}
              y={middle - thickness}
              width={x(reported) - left}
              height={thickness - 1}
              fill={palette.outline}
            />
            <rect x={left} y={middle} width={x(modelled) - left} height={thickness - 1} fill={palette.guest.ink} />
            <text x={x(reported) + 5} y={middle - thickness / 2 + 4} fontSize={12} fill={palette.muted.ink}>
              {text(reported)}
            </text>
            <text
              x={x(modelled) + 5}
              y={middle + thickness / 2 + 4}
              fontSize={12}
              fontWeight={600}
              fill={palette.guest.ink}
            >
              {text(modelled)}
            </text>
          </Mark>
        );
      })}
    </>
  );
}
