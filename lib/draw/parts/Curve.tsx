import type { ReactElement } from "react";
import type { Point } from "../geometry.ts";
import type { ToneName } from "../palette.ts";
import { useScene } from "../scene.ts";

interface Props {
  /** It leaves the first to the right, and enters the last from the left. Any between are passed level. */
  points: Point[];
  tone?: ToneName;
  strong?: boolean;
  dashed?: boolean;
  opacity?: number;
}

export function curveThrough(points: Point[], start = "M"): string {
  const leg = ([x, y]: Point, index: number): string => {
    const [fromX, fromY] = points[index - 1] ?? [x, y];
    return index === 0 ? `${start}${x},${y}` : `C${(fromX + x) / 2},${fromY} ${(fromX + x) / 2},${y} ${x},${y}`;
  };
  return points.map(leg).join("");
}

/** An arrow from one column to another. */
export function Curve({ points, tone, strong, dashed, opacity }: Props): ReactElement {
  const { palette } = useScene();
  const colour = tone ? palette[tone].ink : palette.outline;
  const [[x, y], head] = [points.at(-1) as Point, strong ? 10 : 7];
  return (
    <g opacity={(opacity ?? 1) * (tone ? 1 : 0.55)}>
      <path
        d={curveThrough(points.with(-1, [x - head + 1, y]))}
        fill="none"
        stroke={colour}
        strokeWidth={strong ? 2.8 : 1.4}
        strokeDasharray={dashed ? "4 4" : undefined}
      />
      <path d={`M${x},${y}l${-head},${-head * 0.55}v${head * 1.1}Z`} fill={colour} />
    </g>
  );
}
