import type { ComponentProps, ReactElement } from "react";
import type { MapRow } from "../../engine/generated.ts";
import { useScene } from "../scene.ts";
import { ArrayPanel } from "./ArrayPanel.tsx";

export type ArrayNaming = Pick<ComponentProps<typeof ArrayPanel>, "title" | "structure" | "name">;

/** How the guest learns which host frame to put in an entry. `y` is the middle of its first row. */
export function AddressMap({ row, y, ...naming }: { row: MapRow | null; y: number } & ArrayNaming): ReactElement {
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
