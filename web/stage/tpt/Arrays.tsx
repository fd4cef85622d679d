// The two arrays that the hypervisor keeps for TPT. Xen has the first too.
import type { ComponentProps, ReactElement } from "react";
import type { MapRow, TagRow } from "../../engine/generated.ts";
import type { ToneName } from "../palette.ts";
import { ArrayPanel, arrayRowHeight } from "../parts/ArrayPanel.tsx";
import { useScene } from "../scene.ts";

type Naming = Pick<ComponentProps<typeof ArrayPanel>, "title" | "structure" | "name">;

/** How the guest learns which host frame to put in an entry. `y` is the middle of its first row. */
export function AddressMap({ row, y, ...naming }: { row: MapRow | null; y: number } & Naming): ReactElement {
  const { say } = useScene();
  return (
    <ArrayPanel
      {...naming}
      tone="host"
      y={y}
      rows={[
        { cells: ["guest", row ? say.number(row.guest) : "?"] },
        { cells: ["host", row ? (row.host ? say.number(row.host) : "none") : "?"], tone: "host" },
      ]}
    />
  );
}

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
