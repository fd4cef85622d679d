import type { ReactElement } from "react";
import { attemptOf, currentEvent, levelsOf, named, reached, readsIn, selectedRow } from "../../draw/attempt.ts";
import { chainOf, directLevels, type Link } from "../../draw/chain.ts";
import { type Column, columnsBetween } from "../../draw/geometry.ts";
import { layOutGrid } from "../../draw/grid.ts";
import type { ToneName } from "../../draw/palette.ts";
import { FocusBar } from "../../draw/parts/AddressBar.tsx";
import { Arrow } from "../../draw/parts/Arrow.tsx";
import { Box } from "../../draw/parts/Box.tsx";
import { Chain } from "../../draw/parts/Chain.tsx";
import { DataNode } from "../../draw/parts/DataNode.tsx";
import { Label, Pill } from "../../draw/parts/Label.tsx";
import { EntryNode } from "../../draw/parts/Node.tsx";
import { Pressable } from "../../draw/parts/Pressable.tsx";
import { ProtectionMark } from "../../draw/parts/ProtectionMark.tsx";
import { WalkGrid } from "../../draw/parts/WalkGrid.tsx";
import { canvas, useScene } from "../../draw/scene.ts";
import { isNamed } from "../../engine/events.ts";
import type { TableView } from "../../engine/generated.ts";
import { counted } from "../../engine/quantities.ts";
import { ModeTree } from "./ModeTree.tsx";
import { WalkLengths } from "./WalkLengths.tsx";

const [walkRight, sideLeft] = [616, 634];
const [zoneTop, shadowY, guestY, zoneBottom] = [54, 150, 312, 382];

/** One walk in two modes, beside the tree that decides where it switches. */
export function AgileView(): ReactElement {
  const { snapshot, lane, say } = useScene();
  const attempt = attemptOf(snapshot).filter(({ event }) => !("by" in event) || event.by === "hardware");
  const agile = snapshot.registers.agileMode !== "0x0";
  const guestLevels = levelsOf(lane.guest, readsIn(attempt, "guest"), snapshot.paths.guest);
  const switchLevel = agile ? (snapshot.paths.guest.find((view) => view.note?.switches)?.table.level ?? 0) : Infinity;
  const levels = switchLevel === 0 ? directLevels(snapshot, lane) : guestLevels;
  const [shadowLevels, nestedLevels] = [
    levels.filter((level) => level > switchLevel),
    levels.filter((level) => level <= switchLevel),
  ];
  const columns = columnsBetween(agile ? 0 : 54, walkRight, levels.length + 1);
  const nestedColumns = columns.slice(shadowLevels.length);
  const boundary = nestedLevels.length > 0 ? (nestedColumns[0] as Column) : undefined;
  const grid = layOutGrid({
    snapshot,
    lane,
    attempt,
    levels: nestedLevels,
    columns: nestedColumns,
    top: 146,
    bottom: guestY,
    located: agile,
  });
  const shadow = chainOf(snapshot, "shadow", shadowLevels, true);
  const data = columns.at(-1) as Column;
  return (
    <g>
      <FocusBar levels={levels} columns={columns} />
      {shadowLevels.length > 0 && (
        <Zone left={0} right={boundary?.left ?? walkRight} tone="shadow" name="shadow mode" />
      )}
      {boundary && (
        <Zone left={shadowLevels.length > 0 ? boundary.left : 0} right={walkRight} tone="guest" name="nested mode" />
      )}
      {chainOf(snapshot, "guest", shadowLevels, false).map((link, position) => (
        <ShadowedTable key={link.level} link={link} x={(columns[position] as Column).middle} />
      ))}
      <Chain links={shadow} columns={columns} y={shadowY} endX={boundary ? undefined : data.middle - 35} />
      {boundary ? (
        <g>
          <SwitchArrow from={shadow.at(-1)} boundary={boundary} />
          {grid.rows.map(({ level, y }) => (
            <Label
              key={level}
              at={[agile ? boundary.middle + 6 : 32, y]}
              tone="host"
              size={12.5}
              bold
            >{`host ${say.shortLevel("host", level)}`}</Label>
          ))}
          <WalkGrid grid={grid} attempt={attempt} headingY={110} />
          {agile &&
            nestedLevels.map((level, position) => (
              <Writes
                key={level}
                x={(nestedColumns[position] as Column).middle}
                view={snapshot.paths.guest.find((view) => view.table.level === level)}
              />
            ))}
        </g>
      ) : (
        <DataNode at={[data.middle, shadowY]} attempt={attempt} width={data.width} />
      )}
      <Roots route={named(reached(attempt), "route")[0]?.event.route} />
      {snapshot.detail?.scheme === "agile" && (
        <ModeTree tree={snapshot.detail.tree} left={sideLeft} right={canvas.width} bottom={246} />
      )}
      <WalkLengths left={sideLeft} right={canvas.width} top={276} />
    </g>
  );
}

function Zone({
  left,
  right,
  tone,
  name,
}: {
  left: number;
  right: number;
  tone: ToneName;
  name: string;
}): ReactElement {
  const { palette } = useScene();
  return (
    <g>
      <rect
        x={left + 2}
        y={zoneTop}
        width={right - left - 4}
        height={zoneBottom - zoneTop}
        rx={8}
        fill={palette[tone].wash}
        opacity={0.4}
      />
      <Label at={[left + 10, zoneTop + 15]} anchor="start" tone={tone} bold>
        {name}
      </Label>
    </g>
  );
}

/** A guest table that hardware does not read, because its mirror stands in for it. */
function ShadowedTable({ link: { level, view, read, state }, x }: { link: Link; x: number }): ReactElement {
  const { say } = useScene();
  const protection = view?.note?.protection;
  return (
    <g>
      <Arrow
        points={[
          [x, guestY - 24],
          [x, shadowY + 24],
        ]}
        tone={protection === "read-only" ? "shadow" : undefined}
        dashed
        headless
      />
      <EntryNode
        at={[x, guestY]}
        radius={18}
        layer="guest"
        level={level}
        read={read}
        state={state}
        entry={view?.table}
        text={say.shortLevel("guest", level)}
      />
      {protection && <ProtectionMark at={[x, guestY + 36]} protection={protection} />}
      <Writes x={x} view={view} />
    </g>
  );
}

function Writes({ x, view }: { x: number; view: TableView | undefined }): ReactElement | null {
  if (!view?.note) return null;
  const { writes, switches } = view.note;
  return (
    <Label at={[x, guestY + 55]} tone={switches ? "guest" : "muted"} size={12.5} bold={switches}>
      {switches ? "switch point" : counted(writes, "write")}
    </Label>
  );
}

function SwitchArrow({
  from,
  boundary: { left, middle, width },
}: {
  from: Link | undefined;
  boundary: Column;
}): ReactElement | null {
  if (!from) return null;
  const installed = from.view && selectedRow(from.view)?.verdict.is === "switch";
  const start = middle - width;
  return (
    <g>
      <Arrow
        points={[
          [start + 20, shadowY],
          [left, shadowY],
          [left, guestY],
          [middle - 18, guestY],
        ]}
        tone={installed && from.leadsOn ? "shadow" : undefined}
      />
      <Pill at={[start, shadowY - 52]} tone={installed ? "shadow" : "muted"} size={12}>
        {installed ? "switch bit 1" : "not filled"}
      </Pill>
    </g>
  );
}

function Roots({ route }: { route: string | undefined }): ReactElement {
  const { snapshot, say } = useScene();
  const event = currentEvent(snapshot);
  const inHostWalk = event.kind === "entry-read" && event.table.layer === "host";
  const phaseOf = (used: boolean): "current" | "past" => (used && isNamed(event, "route") ? "current" : "past");
  const roots = [
    { name: say.root("shadow"), key: "shadowRoot", tone: "shadow", phase: phaseOf(route !== "not-agile") },
    { name: say.root("guest"), key: "guestRoot", tone: "guest", phase: phaseOf(route === "not-agile") },
    { name: say.root("host"), key: "hostRoot", tone: "host", phase: inHostWalk ? "current" : "past" },
  ] as const;
  const columns = columnsBetween(0, walkRight, roots.length);
  return (
    <g>
      {roots.map(({ name, key, tone, phase }, position) => {
        const { middle, width } = columns[position] as Column;
        const text = `${name} ${say.address(key === "guestRoot" ? "gPA" : "hPA", snapshot.registers[key] ?? 0)}`;
        return (
          <Pressable key={key} choice={{ structure: "registers" }} name={text}>
            <Box at={[middle, 403]} width={width - 6} tone={tone} phase={phase} mono>
              {text}
            </Box>
          </Pressable>
        );
      })}
    </g>
  );
}
