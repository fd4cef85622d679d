import type { ReactElement } from "react";
import { attemptOf, levelsOf } from "./attempt.ts";
import { chainOf, directLevels, type Link } from "./chain.ts";
import { type Column, columnsBetween } from "./geometry.ts";
import { FocusBar } from "./parts/AddressBar.tsx";
import { Arrow } from "./parts/Arrow.tsx";
import { Chain } from "./parts/Chain.tsx";
import { DataNode } from "./parts/DataNode.tsx";
import { Label } from "./parts/Label.tsx";
import { Lanes } from "./parts/Lanes.tsx";
import { EntryNode } from "./parts/Node.tsx";
import { ProtectionMark } from "./parts/ProtectionMark.tsx";
import { RowTitle } from "./parts/RowTitle.tsx";
import { canvas, useScene } from "./scene.ts";

const guestY = 90;
const shadowY = 266;

/** The long way round, through the guest's and the host's tables, and the shadow that stands in for both. */
export function ShadowView(): ReactElement {
  const { snapshot, lane } = useScene();
  const attempt = attemptOf(snapshot);
  const guestLevels = levelsOf(lane.guest, [], snapshot.paths.guest);
  const hostLevels = lane.host ? levelsOf(lane.host, [], snapshot.paths.host) : [];
  const levels = directLevels(snapshot, lane);
  const columns = columnsBetween(72, canvas.width, levels.length + 1);
  const { middle: dataX, width } = columns.at(-1) as Column;
  const guest = chainOf(snapshot, "guest", guestLevels, false);
  return (
    <g>
      <FocusBar levels={levels} columns={columns} />
      <RowTitle y={guestY} tone="guest" name="guest" note="gVA → gPA" />
      <RowTitle y={shadowY} tone="shadow" name="shadow" note="gVA → hPA" />
      {guest.map(({ level, view }, position) => {
        const x = (columns[position] as Column).middle;
        const mirrored = view?.note && view.note.protection !== "writable";
        return (
          <g key={level}>
            {view?.note && <ProtectionMark at={[x, guestY + 38]} protection={view.note.protection} />}
            <Arrow
              points={[
                [x, guestY + 54],
                [x, shadowY - 26],
              ]}
              tone={mirrored ? "shadow" : undefined}
              dashed
              headless={!mirrored}
            />
            {mirrored && position === 0 && (
              <Label at={[x + 8, (guestY + shadowY) / 2 + 12]} anchor="start" tone="shadow" size={12.5}>
                mirrored by
              </Label>
            )}
          </g>
        );
      })}
      <HostColumn links={chainOf(snapshot, "host", hostLevels, false)} x={dataX} />
      <DataNode at={[dataX, shadowY]} attempt={attempt} width={width} />
      <Chain links={guest} columns={columns} y={guestY} endX={dataX - 15} />
      <Chain links={chainOf(snapshot, "shadow", levels, true)} columns={columns} y={shadowY} endX={dataX - 35} />
      <Lanes top={322} />
    </g>
  );
}

function HostColumn({ links, x }: { links: Link[]; x: number }): ReactElement {
  const spacing = (shadowY - guestY - 4) / links.length;
  const radius = Math.min(14, spacing * 0.33);
  return (
    <g>
      {links.map(({ level, view, read, state, leadsOn }, position) => {
        const y = guestY + position * spacing;
        const nextTop = position + 1 < links.length ? y + spacing - radius : shadowY - 18;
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
              layer="host"
              level={level}
              read={read}
              state={state}
              entry={view?.table}
            />
            <Label at={[x + radius + 8, y]} anchor="start" tone="host" size={12.5} bold>
              {`host L${level}`}
            </Label>
          </g>
        );
      })}
    </g>
  );
}
