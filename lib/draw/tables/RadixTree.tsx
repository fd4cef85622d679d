import type { ReactElement } from "react";
import type { TreeView } from "../../engine/generated.ts";
import { counted } from "../../engine/quantities.ts";
import { treeName } from "../../engine/views.ts";
import { formatOf } from "../layers.ts";
import type { Rectangle } from "../motion.ts";
import { between } from "../motion.ts";
import { Arrow } from "../parts/Arrow.tsx";
import { Curve } from "../parts/Curve.tsx";
import { Label, Pill, textWidth } from "../parts/Label.tsx";
import { frameText } from "../parts/MiniTable.tsx";
import { Pressable } from "../parts/Pressable.tsx";
import { Padlock } from "../parts/ProtectionMark.tsx";
import { layerTones, useScene } from "../scene.ts";
import type { PlacedRow, PlacedTable } from "./layout.ts";
import { layOutTree, tableTitleHeight } from "./layout.ts";
import { PagePill, TreeRow } from "./TreeRow.tsx";

export interface TreeProps {
  tree: TreeView;
  area: Rectangle;
  /** The largest type that every tree in the picture has room for. */
  type: number;
}

export function RadixTree({ tree, area, type }: TreeProps): ReactElement {
  const scene = useScene();
  const { motion, say } = scene;
  const now = layOutTree(tree, area, scene, type);
  const earlier =
    motion?.from?.view === "tables" &&
    motion.from.trees.find(({ choice }) => treeName(choice) === treeName(tree.choice));
  const [before, time] = [earlier ? layOutTree(earlier, area, scene, type) : undefined, motion?.time ?? 1];
  const tables = between(before?.tables, now.tables, time);
  const [x = 0, y = 0] = tables.find(({ node }) => !node.parent)?.at ?? [];
  const register = tree.loaded ? say.root(tree.choice.layer, tree.nodes[0]?.table.input) : "saved root";
  const registerX = x + textWidth(register, 12, true) / 2 + 8;
  const rows = between(before?.rows, now.rows, time);
  const isLit = ({ row }: PlacedRow): boolean => row.light !== "off";
  return (
    <g>
      <Pill at={[registerX, y - tableTitleHeight - 26]} tone={layerTones[tree.choice.layer]} size={12} mono>
        {register}
      </Pill>
      <Arrow
        points={[
          [registerX, y - tableTitleHeight - 15],
          [registerX, y - tableTitleHeight],
        ]}
        tone={layerTones[tree.choice.layer]}
      />
      {between(before?.pointers, now.pointers, time).map(
        ({ key, at: [x, y, toX, toY], source: { row, tone }, opacity }) => (
          <Curve
            key={key}
            points={[
              [x, y],
              [toX, toY],
            ]}
            tone={row.light === "off" ? undefined : tone}
            strong={row.light === "passed" || row.light === "current"}
            opacity={opacity}
          />
        ),
      )}
      {tables.map((placed) => (
        <TableTitle key={placed.key} placed={placed} type={now.type} />
      ))}
      {[...rows.filter((row) => !isLit(row)), ...rows.filter(isLit)].map((placed) => (
        <TreeRow key={placed.key} placed={placed} type={now.type} />
      ))}
      {between(before?.pages, now.pages, time).map(({ key, at, source, opacity }) => (
        <PagePill
          key={key}
          at={at}
          row={source.row}
          table={source.table}
          text={source.words.page ?? ""}
          process={tree.owner}
          type={now.type}
          opacity={opacity}
        />
      ))}
    </g>
  );
}

function TableTitle({
  placed: { node, at, tone, opacity },
  type,
}: {
  placed: PlacedTable;
  type: number;
}): ReactElement {
  const { say, lane, palette } = useScene();
  const [[x, y, width], { table, nested, note }] = [at, node];
  const frame = frameText({ is: "table", address: table.address }, formatOf(table.layer, lane), say);
  const mode =
    nested === null
      ? undefined
      : `${nested ? "nested" : "shadow"}${note?.writes ? `, ${counted(note.writes, "write")}` : ""}`;
  const title = `${say.levelName(table.layer, table.level)} · ${mode ?? frame}`;
  const isLocked = note !== null && note.protection !== "writable";
  return (
    <g opacity={opacity}>
      <Pressable
        choice={{ table }}
        name={`${say.level(table.layer, table.level)} table at ${say.address(table.space, table.address)}${mode ? `, ${mode}` : ""}${isLocked ? `, ${note.protection}` : ""}`}
        minor
      >
        <rect x={x} y={y - tableTitleHeight} width={width} height={tableTitleHeight} fill={palette.card} opacity={0} />
      </Pressable>
      <Label at={[x, y - 9]} anchor="start" size={type} fit={width - (isLocked ? 14 : 0)} tone={tone} mono>
        {title}
      </Label>
      {isLocked && <Padlock at={[x + width - 11, y - 10]} protection={note.protection} />}
    </g>
  );
}
