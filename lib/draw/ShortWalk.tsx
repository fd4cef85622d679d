import type { ReactElement } from "react";
import { attemptOf, levelsOf, readsIn } from "./attempt.ts";
import { chainOf } from "./chain.ts";
import { type Column, columnsBetween } from "./geometry.ts";
import { NestedWalk } from "./NestedWalk.tsx";
import { FocusBar } from "./parts/AddressBar.tsx";
import { Chain } from "./parts/Chain.tsx";
import { DataNode } from "./parts/DataNode.tsx";
import { canvas, type Scene, useScene } from "./scene.ts";

export const nativeRowY = 128;

export function nativeColumns({ snapshot, lane }: Scene): [levels: number[], Column[]] {
  const levels = levelsOf(lane.guest, readsIn(attemptOf(snapshot), "guest"), snapshot.paths.guest);
  return [levels, columnsBetween(0, canvas.width, levels.length + 1)];
}

/** The ordinary walk in the upper part of the canvas: a row if it is native, and else a grid down to `bottom`. */
export function ShortWalk({ bottom }: { bottom: number }): ReactElement {
  const scene = useScene();
  if (scene.lane.depth > 0) return <NestedWalk top={122} bottom={bottom} />;
  const [attempt, [levels, columns]] = [attemptOf(scene.snapshot), nativeColumns(scene)];
  const data = columns.at(-1) as Column;
  return (
    <g>
      <FocusBar levels={levels} columns={columns} />
      <DataNode at={[data.middle, nativeRowY]} attempt={attempt} width={data.width} />
      <Chain
        links={chainOf(scene.snapshot, "guest", levels, true, attempt)}
        columns={columns}
        y={nativeRowY}
        endX={data.middle - 35}
      />
    </g>
  );
}
