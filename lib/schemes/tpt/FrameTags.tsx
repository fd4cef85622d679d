import type { ReactElement } from "react";
import type { ToneName } from "../../draw/palette.ts";
import { ArrayPanel, arrayRowHeight } from "../../draw/parts/ArrayPanel.tsx";
import { useScene } from "../../draw/scene.ts";
import type { TagRow } from "../../engine/generated.ts";

/** The tags around the frame last checked. `y` is the middle of the middle row. */
export function FrameTags({ rows, y, tone }: { rows: TagRow[]; y: number; tone: ToneName | undefined }): ReactElement {
  const { say } = useScene();
  const tags = rows.map(({ frame, owner, current }) => ({
    cells: [say.number(frame), owner === 0 ? "none" : `VM ${owner}`] satisfies [string, string],
    tone: current ? tone : undefined,
  }));
  return (
    <ArrayPanel
      title="Frame tags"
      tone="tag"
      structure="tag"
      name="Open the frame tags"
      y={y - 2 * arrayRowHeight}
      rows={tags.length > 0 ? tags : [{ cells: ["beyond the array", ""] }]}
    />
  );
}
