import type { ReactElement } from "react";
import { attemptOf, levelsOf } from "../../draw/attempt.ts";
import { chainOf, directLevels } from "../../draw/chain.ts";
import { type Column, columnsBetween } from "../../draw/geometry.ts";
import { Mirroring, mirrorY } from "../../draw/Mirroring.tsx";
import { FocusBar } from "../../draw/parts/AddressBar.tsx";
import { DataNode } from "../../draw/parts/DataNode.tsx";
import { canvas, useScene } from "../../draw/scene.ts";

/** The long way round, through the guest's and the host's tables, and the shadow that stands in for both. */
export function ShadowView(): ReactElement {
  const { snapshot, lane } = useScene();
  const levels = directLevels(snapshot, lane);
  const columns = columnsBetween(72, canvas.width, levels.length + 1);
  const { middle, width } = columns.at(-1) as Column;
  const hostLevels = lane.host ? levelsOf(lane.host, [], snapshot.paths.host) : [];
  return (
    <g>
      <FocusBar levels={levels} columns={columns} />
      <DataNode at={[middle, mirrorY]} attempt={attemptOf(snapshot)} width={width} />
      <Mirroring
        columns={columns}
        upper={chainOf(snapshot, "guest", levelsOf(lane.guest, [], snapshot.paths.guest), false)}
        lower={chainOf(snapshot, "host", hostLevels, false)}
        mirror={chainOf(snapshot, "shadow", levels, true)}
      />
    </g>
  );
}
