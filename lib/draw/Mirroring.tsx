import type { ReactElement } from "react";
import type { Link } from "./chain.ts";
import type { Column } from "./geometry.ts";
import { Arrow } from "./parts/Arrow.tsx";
import { Chain } from "./parts/Chain.tsx";
import { Label } from "./parts/Label.tsx";
import { Lanes } from "./parts/Lanes.tsx";
import { EntryNode } from "./parts/Node.tsx";
import { ProtectionMark } from "./parts/ProtectionMark.tsx";
import { RowTitle } from "./parts/RowTitle.tsx";
import { layerTones, useScene } from "./scene.ts";

const upperY = 90;
export const mirrorY = 266;

interface Props {
  columns: Column[];
  upper: Link[];
  lower: Link[];
  mirror: Link[];
}

/** Two tables, one after the other, and the one that mirrors both. They end at `mirrorY` in the last column. */
export function Mirroring({ columns, upper, lower, mirror }: Props): ReactElement {
  const { say } = useScene();
  const endX = (columns.at(-1) as Column).middle;
  const title = (y: number, { layer }: Link): ReactElement => (
    <RowTitle y={y} tone={layerTones[layer]} name={layer} note={`${say.input(layer)} → ${say.output(layer)}`} />
  );
  return (
    <g>
      {title(upperY, upper[0] as Link)}
      {title(mirrorY, mirror[0] as Link)}
      {upper.map(({ level, view }, position) => {
        const x = (columns[position] as Column).middle;
        const mirrored = view?.note && view.note.protection !== "writable";
        return (
          <g key={level}>
            {view?.note && <ProtectionMark at={[x, upperY + 38]} protection={view.note.protection} />}
            <Arrow
              points={[
                [x, upperY + 54],
                [x, mirrorY - 26],
              ]}
              tone={mirrored ? "shadow" : undefined}
              dashed
              headless={!mirrored}
            />
            {mirrored && position === 0 && (
              <Label at={[x + 8, (upperY + mirrorY) / 2 + 12]} anchor="start" tone="shadow" size={12.5}>
                mirrored by
              </Label>
            )}
          </g>
        );
      })}
      <HostColumn links={lower} x={endX} />
      <Chain links={upper} columns={columns} y={upperY} endX={endX - 15} />
      <Chain links={mirror} columns={columns} y={mirrorY} endX={endX - 35} />
      <Lanes top={322} />
    </g>
  );
}

function HostColumn({ links, x }: { links: Link[]; x: number }): ReactElement {
  const { say } = useScene();
  const spacing = (mirrorY - upperY - 4) / links.length;
  const radius = Math.min(14, spacing * 0.33);
  return (
    <g>
      {links.map(({ layer, level, view, read, state, leadsOn }, position) => {
        const y = upperY + position * spacing;
        const nextTop = position + 1 < links.length ? y + spacing - radius : mirrorY - 18;
        return (
          <g key={level}>
            <Arrow
              points={[
                [x, y + radius],
                [x, nextTop],
              ]}
              tone={leadsOn ? "host" : undefined}
            />
            <EntryNode
              at={[x, y]}
              radius={radius}
              layer={layer}
              level={level}
              read={read}
              state={state}
              entry={view?.table}
            />
            <Label at={[x + radius + 10, y]} anchor="start" tone="host" size={12.5} bold>
              {`${layer} ${say.shortLevel(layer, level)}`}
            </Label>
          </g>
        );
      })}
    </g>
  );
}
