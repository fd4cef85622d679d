import type { ReactElement } from "react";
import { canvas, type Scene, SceneContext } from "../draw/scene.ts";
import { displayOf } from "./registry.ts";

export function Stage(scene: Scene): ReactElement {
  return (
    <svg
      className="stage"
      viewBox={`0 0 ${canvas.width} ${canvas.height}`}
      aria-label={`The walk under ${scene.lane.label}`}
    >
      <StageContents {...scene} />
    </svg>
  );
}

/** A pure function of the scene: no state, no effects and no measuring. */
export function StageContents(scene: Scene): ReactElement {
  const { View } = displayOf(scene.lane);
  return (
    <SceneContext value={scene}>
      <View />
    </SceneContext>
  );
}
