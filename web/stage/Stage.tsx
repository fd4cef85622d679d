import { type ComponentType, lazy, type ReactElement } from "react";
import { NestedView } from "./NestedView.tsx";
import { ShadowView } from "./ShadowView.tsx";
import { canvas, type Scene, SceneContext } from "./scene.ts";
import { TablesView } from "./TablesView.tsx";

// The first screen needs none of the later ones.
const views: Record<string, ComponentType> = {
  nested: NestedView,
  shadow: ShadowView,
  agile: lazy(() => import("./agile/AgileView.tsx")),
  dsp: lazy(() => import("./dsp/DspView.tsx")),
  tpt: lazy(() => import("./tpt/TptView.tsx")),
};

/** A pure function of the scene: no state, no effects and no measuring. */
export function Stage(scene: Scene): ReactElement {
  const View = (scene.lane.host && views[scene.lane.scheme]) || TablesView;
  return (
    <svg
      className="stage"
      viewBox={`0 0 ${canvas.width} ${canvas.height}`}
      aria-label={`The walk under ${scene.lane.label}`}
    >
      <SceneContext value={scene}>
        <View />
      </SceneContext>
    </svg>
  );
}
