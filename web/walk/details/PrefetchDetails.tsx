import type { ReactElement } from "react";
import type { Prefetch } from "../../engine/generated.ts";
import { layerTones } from "../../stage/scene.ts";
import { useWalk } from "../context.ts";
import { Facts } from "./Facts.tsx";

export function PrefetchDetails({ prefetch }: { prefetch: Prefetch }): ReactElement {
  const { say, inspect } = useWalk();
  const { layer, level, register, base, index, physical } = prefetch;
  return (
    <div className="details scrolls">
      <div className="neighbours">
        <p className="subheading">
          <strong className={layerTones[layer]}>{`Range register ${register}`}</strong>
          <button type="button" className="link" onClick={() => inspect({ structure: "ranges" })}>
            open the ranges
          </button>
        </p>
        <Facts
          tone={layerTones[layer]}
          facts={[
            [`base for L${level}`, say.address("hPA", base)],
            ["entries from the range’s start", say.number(index)],
            ["the entry is at", say.address("hPA", physical)],
          ]}
        />
      </div>
    </div>
  );
}
