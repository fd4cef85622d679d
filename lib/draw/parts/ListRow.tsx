import type { ReactElement } from "react";
import type { Point } from "../geometry.ts";
import type { ToneName } from "../palette.ts";
import { useScene } from "../scene.ts";
import { Label } from "./Label.tsx";

interface Props {
  /** The middle of its left edge. */
  at: Point;
  width: number;
  height: number;
  cells: [string, string];
  /** None for a row that the step is not about. */
  tone?: ToneName;
  current?: boolean;
}

/** One row of an array or of a set of registers, with text at either end. */
export function ListRow({ at: [left, y], width, height, cells: [first, second], tone, current }: Props): ReactElement {
  const { palette } = useScene();
  const size = Math.min(12.5, (width - 16) / (0.6 * (first.length + second.length + 1)));
  const style = { tone, size, inverse: current, mono: true };
  return (
    <g>
      <rect
        x={left}
        y={y - height / 2}
        width={width}
        height={height}
        fill={tone ? palette[tone][current ? "ink" : "wash"] : "none"}
        stroke={tone ? palette[tone].ink : palette.line}
        pointerEvents="none"
      />
      <Label at={[left + 8, y]} anchor="start" {...style}>
        {first}
      </Label>
      <Label at={[left + width - 8, y]} anchor="end" {...style}>
        {second}
      </Label>
    </g>
  );
}
