// The two arrays that the hypervisor keeps for TPT.
import type { ReactElement } from "react";
import type { MapRow, TagRow } from "../../engine/generated.ts";
import { Label } from "../parts/Label.tsx";
import { ListRow } from "../parts/ListRow.tsx";
import { Pressable } from "../parts/Pressable.tsx";
import { canvas, useScene } from "../scene.ts";

export const arraysLeft = 676;
const [width, rowHeight] = [canvas.width - arraysLeft, 25];

interface RowProps {
  y: number;
  cells: [string, string];
  tone?: "host" | "tag" | "fault";
}

function Row({ y, ...row }: RowProps): ReactElement {
  return <ListRow at={[arraysLeft, y]} width={width} height={rowHeight} {...row} />;
}

/** Lies behind an array's rows, and opens it. */
function Opener({
  structure,
  name,
  top,
  rows,
}: {
  structure: string;
  name: string;
  top: number;
  rows: number;
}): ReactElement {
  const { palette } = useScene();
  return (
    <Pressable choice={{ structure }} name={name}>
      <rect x={arraysLeft} y={top - rowHeight / 2} width={width} height={rows * rowHeight} fill={palette.card} />
    </Pressable>
  );
}

/** How the guest learns which host frame to put in a twin entry. `y` is the middle of its first row. */
export function AddressMap({ row, y }: { row: MapRow | null; y: number }): ReactElement {
  const { say } = useScene();
  return (
    <g>
      <Opener structure="address-map" name="Open the guest address map" top={y} rows={2} />
      <Label at={[arraysLeft, y - 26]} anchor="start" tone="host" bold>
        Guest address map
      </Label>
      <Row y={y} cells={["guest", row ? say.number(row.guest) : "?"]} />
      <Row y={y + rowHeight} cells={["host", row ? (row.host ? say.number(row.host) : "none") : "?"]} tone="host" />
    </g>
  );
}

/** The tags around the frame last checked. `y` is the middle of the middle row. */
export function FrameTags({ rows, y, tone }: { rows: TagRow[]; y: number; tone: RowProps["tone"] }): ReactElement {
  const { say } = useScene();
  const top = y - 2 * rowHeight;
  return (
    <g>
      <Opener structure="tag" name="Open the frame tags" top={top} rows={5} />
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
    </g>
  );
}
