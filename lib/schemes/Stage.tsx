import type { ReactElement } from "react";
import { CoresPicture } from "../draw/cores/CoresPicture.tsx";
import { MemoryPicture } from "../draw/memory/MemoryPicture.tsx";
import type { Scene, Size } from "../draw/scene.ts";
import { canvas, isNarrow, SceneContext } from "../draw/scene.ts";
import { TablesPicture } from "../draw/tables/TablesPicture.tsx";
import type { ViewData } from "../engine/generated.ts";
import { NarrowWalk } from "./NarrowWalk.tsx";
import { displayOf } from "./registry.ts";

/** Narrower than this, a tree's type would be too small, so it is scaled or panned. */
export const leastTreeWidth = 800;

/** The size that a scene is drawn at, given the room that it has. */
export function drawnSize(room: Size | undefined, data: ViewData | undefined): Size {
  if (!room) return canvas;
  if (data?.view === "tables") return { ...room, width: Math.max(room.width, leastTreeWidth) };
  return data || isNarrow(room) ? room : canvas;
}

export function Stage(scene: Scene): ReactElement {
  const { data, lane } = scene;
  const size = drawnSize(scene.size, data);
  const subject = data ? { tables: "The tables", memory: "Memory", cores: "The cores" }[data.view] : "The walk";
  return (
    <svg className="stage" viewBox={`0 0 ${size.width} ${size.height}`} aria-label={`${subject} under ${lane.label}`}>
      <StageContents {...scene} size={size} />
    </svg>
  );
}

/** A pure function of the scene: no state, no effects and no measuring. */
export function StageContents(scene: Scene): ReactElement {
  const { data, lane, size = canvas } = scene;
  const View = isNarrow(size) ? NarrowWalk : displayOf(lane).View;
  const [OwnTables, ownHeight = 0] = (data?.view === "tables" && data.scripted && displayOf(lane).tables) || [];
  return (
    <SceneContext value={scene}>
      {!data && <View />}
      {data?.view === "tables" && <TablesPicture data={data} height={size.height - ownHeight} />}
      {OwnTables && <OwnTables top={size.height - ownHeight} />}
      {data?.view === "memory" && <MemoryPicture data={data} />}
      {data?.view === "cores" && <CoresPicture data={data} />}
    </SceneContext>
  );
}
