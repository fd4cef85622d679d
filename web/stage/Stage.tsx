import { type ComponentType, lazy, type ReactElement } from "react";
import { OrdinaryView } from "./OrdinaryView.tsx";
import { ShadowView } from "./ShadowView.tsx";
import { canvas, type Scene, SceneContext } from "./scene.ts";

// The first screen needs none of those that load on demand.
const DmtView = lazy(() => import("./dmt/DmtView.tsx"));
const EmulatorView = lazy(() => import("./emulator/EmulatorView.tsx"));
const views: Record<string, ComponentType> = {
  shadow: ShadowView,
  agile: lazy(() => import("./agile/AgileView.tsx")),
  dsp: lazy(() => import("./dsp/DspView.tsx")),
  tpt: lazy(() => import("./tpt/TptView.tsx")),
  dmt: DmtView,
  pvdmt: DmtView,
  "soft-mmu": EmulatorView,
  espt: EmulatorView,
  hspt: EmulatorView,
  "xen-pv": lazy(() => import("./xen/XenView.tsx")),
  fpt: lazy(() => import("./flat/FptView.tsx")),
  ecpt: lazy(() => import("./ecpt/EcptView.tsx")),
  asap: lazy(() => import("./asap/AsapView.tsx")),
};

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
  const View = views[scene.lane.scheme] ?? OrdinaryView;
  return (
    <SceneContext value={scene}>
      <View />
    </SceneContext>
  );
}
