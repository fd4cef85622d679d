import type { ReactElement } from "react";
import { attemptOf, levelsOf, readsIn } from "./attempt.ts";
import { columnsBetween } from "./geometry.ts";
import { layOutGrid } from "./grid.ts";
import { walkedHost } from "./layers.ts";
import { FocusBar } from "./parts/AddressBar.tsx";
import { Label } from "./parts/Label.tsx";
import { WalkGrid } from "./parts/WalkGrid.tsx";
import { canvas, layerTones, useScene } from "./scene.ts";

/** `top` and `bottom` are the heights of the first host row and of the guest's row. */
export function NestedWalk({ top, bottom }: { top: number; bottom: number }): ReactElement {
  const { snapshot, lane, say } = useScene();
  const [attempt, host] = [attemptOf(snapshot), walkedHost(lane)];
  const levels = levelsOf(lane.guest, readsIn(attempt, "guest"), snapshot.paths.guest);
  const columns = columnsBetween(72, canvas.width, levels.length + 1);
  const grid = layOutGrid({ snapshot, lane, attempt, levels, columns, top, bottom });
  return (
    <g>
      <FocusBar levels={levels} columns={columns} />
      {grid.rows.map(({ level, y }) => (
        <Label key={level} at={[4, y]} anchor="start" tone={layerTones[host]} bold>
          {`${host} ${say.shortLevel(host, level)}`}
        </Label>
      ))}
      <Label at={[4, grid.bottom]} anchor="start" tone="guest" bold>
        guest
      </Label>
      <WalkGrid grid={grid} attempt={attempt} headingY={86} />
    </g>
  );
}
