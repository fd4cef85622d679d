// The two arrays that the hypervisor keeps for TPT.
import type { ReactElement } from "react";
import type { MapRow, TagRow } from "../../engine/generated.ts";
import { Label } from "../parts/Label.tsx";
import { Pressable } from "../parts/Pressable.tsx";
import { canvas, useScene } from "../scene.ts";

export const arraysLeft = 676;
const [width, rowHeight] = [canvas.width - arraysLeft, 25];

interface RowProps {
  y: number;
  cells: [string, string];
  tone?: "host" | "tag" | "fault";
}

function Row({ y, cells: [first, second], tone }: RowProps): ReactElement {
  const { palette } = useScene();
  const size = Math.min(12.5, (width - 16) / (0.6 * (first.length + second.length + 1)));
  return (
    <g>
      <rect
        x={arraysLeft}
        y={y - rowHeight / 2}
        width={width}
        height={rowHeight}
        fill={tone ? palette[tone].wash : "none"}
        stroke={tone ? palette[tone].ink : palette.line}
      />
      <Label at={[arraysLeft + 8, y]} anchor="start" tone={tone} size={size} mono>
        {first}
      </Label>
      <Label at={[canvas.width - 8, y]} anchor="end" tone={tone} size={size} mono>
        {second}
      </Label>
    </g>
  );
}

/** How the guest learns which host frame to put in a twin entry. `y` is the middle of its first row. */
export function AddressMap({ row, y }: { row: MapRow | null; y: number }): ReactElement {
  const { say } = useScene();
  return (
    <Pressable choice={{ structure: "address-map" }} name="Guest address map">
      <Label at={[arraysLeft, y - 26]} anchor="start" tone="host" bold>
        Guest address map
      </Label>
      <Row y={y} cells={["guest", row ? say.number(row.guest) : "?"]} />
      <Row y={y + rowHeight} cells={["host", row ? (row.host ? say.number(row.host) : "none") : "?"]} tone="host" />
    </Pressable>
  );
}

/** The tags around the frame last checked. `y` is the middle of the middle row. */
export function FrameTags({ rows, y, tone }: { rows: TagRow[]; y: number; tone: RowProps["tone"] }): ReactElement {
  const { say } = useScene();
  const top = y - 2 * rowHeight;
  return (
    <Pressable choice={{ structure: "tag" }} name="Frame tags">
      <Label at={[arraysLeft, top - 26]} anchor="start" tone="tag" bold>
        Frame tags
      </Label>
      {rows.map(({ frame, owner, current }, position) => (
        <Row
          key={frame}
          y={top + position * rowHeight}
          cells={[say.number(frame), owner === 0 ? "none" : `VM ${owner}`]}
          tone={current ? tone : undefined}
        />
      ))}
      {rows.length === 0 && <Row y={top} cells={["beyond the array", ""]} />}
    </Pressable>
  );
}
