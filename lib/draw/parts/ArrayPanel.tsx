import type { ReactElement } from "react";
import type { ToneName } from "../palette.ts";
import { canvas, useScene } from "../scene.ts";
import { Label } from "./Label.tsx";
import { ListRow } from "./ListRow.tsx";
import { Pressable } from "./Pressable.tsx";

export const arraysLeft = 676;
export const arrayRowHeight = 25;
const width = canvas.width - arraysLeft;

interface Props {
  title: string;
  tone: ToneName;
  /** What pressing it opens, and the name of that action. */
  structure: string;
  name: string;
  /** The middle of the first row. */
  y: number;
  rows: { cells: [string, string]; tone?: ToneName }[];
}

/** A few rows of an array in memory, at the picture's right edge. */
export function ArrayPanel({ title, tone, structure, name, y, rows }: Props): ReactElement {
  const { palette } = useScene();
  return (
    <g>
      <Pressable choice={{ structure }} name={name}>
        <rect
          x={arraysLeft}
          y={y - arrayRowHeight / 2}
          width={width}
          height={rows.length * arrayRowHeight}
          fill={palette.card}
        />
      </Pressable>
      <Label at={[arraysLeft, y - 26]} anchor="start" tone={tone} bold>
        {title}
      </Label>
      {[...rows.entries()].map(([position, row]) => (
        <ListRow
          key={position}
          at={[arraysLeft, y + position * arrayRowHeight]}
          width={width}
          height={arrayRowHeight}
          {...row}
        />
      ))}
    </g>
  );
}
