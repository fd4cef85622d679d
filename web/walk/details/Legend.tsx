import type { ReactElement } from "react";
import type { ToneName } from "../../stage/palette.ts";
import { outline, type Shape } from "../../stage/parts/Node.tsx";
import { useWalk } from "../context.ts";

/** What the picture's shapes stand for under this scheme. */
export function Legend(): ReactElement {
  const { snapshot, say } = useWalk();
  const scheme = snapshot.detail?.scheme;
  const direct = snapshot.paths.direct[0]?.table.layer;
  const keys: [shown: boolean, Shape, ToneName, meaning: string][] = [
    [true, "square", "guest", say.virtualized ? "guest entry" : "table entry"],
    [say.virtualized && scheme !== "xen", "circle", "host", "host entry"],
    [direct === "shadow", "hexagon", "shadow", "shadow entry"],
    [direct === "folded", "hexagon", "shadow", "folded entry"],
    [scheme === "tpt", "diamond", "tag", "tag check"],
    [true, "circle", "fault", say.emulated ? "fault or signal" : say.virtualized ? "fault or exit" : "fault"],
  ];
  return (
    <ul className="legend" aria-label="Legend">
      {keys
        .filter(([shown]) => shown)
        .map(([, shape, tone, meaning]) => (
          <li key={meaning}>
            <svg viewBox="-12 -12 24 24" className={tone} aria-hidden="true">
              <path d={outline(shape, 9) + (tone === "fault" ? "M-4,-4L4,4M4,-4L-4,4" : "")} strokeWidth={1.8} />
            </svg>
            {meaning}
          </li>
        ))}
    </ul>
  );
}
