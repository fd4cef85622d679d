import type { ReactElement } from "react";
import type { TableNode, TableRow } from "../../engine/generated.ts";
import { compactText } from "../../engine/quantities.ts";
import { locationOf } from "../../engine/views.ts";
import type { Column } from "../geometry.ts";
import { columnsBetween } from "../geometry.ts";
import { Label } from "../parts/Label.tsx";
import { Pressable } from "../parts/Pressable.tsx";
import { layerTones, useScene } from "../scene.ts";
import type { TreeProps } from "./RadixTree.tsx";
import { PagePill } from "./TreeRow.tsx";
import { rowWords } from "./words.ts";

/** A table of one level, as the array that it is: entry n is for frame n. */
export function FlatTable({ tree: { nodes, choice }, area: [left, top, width, height] }: TreeProps): ReactElement {
  const scene = useScene();
  const { palette, say } = scene;
  const { table, rows: all } = nodes[0] as TableNode;
  const centre = Math.max(
    0,
    all.findIndex(({ light }) => light !== "off"),
  );
  const first = Math.max(0, Math.min(centre - 3, all.length - 8));
  const rows = all.slice(first, first + 8);
  const [columns, y] = [columnsBetween(left, left + width, rows.length), top + height / 2 - 34];
  const [tone, lit] = [layerTones[choice.layer], all[centre] as TableRow];
  return (
    <g>
      <Label at={[left + width / 2, y - 52]} tone={tone} size={14} mono>
        {`${say.root(choice.layer)} ${say.number(table.address)} + frame ${say.number(lit.first)} × 8`}
      </Label>
      {rows.map((row, index) => {
        const { left: x, middle, width } = columns[index] as Column;
        const [{ target, flags, page }, isLit, isCurrent] = [
          rowWords(row, table, scene),
          row.light !== "off",
          row.light === "current",
        ];
        const pressed =
          row.count === 1 ? { entry: { ...table, input: row.input } } : { open: locationOf("gPA", row.input) };
        const style = {
          size: 12,
          fit: width - 8,
          tone: isLit ? tone : "muted",
          inverse: isCurrent,
          mono: true,
        } as const;
        return (
          <g key={row.first} data-state={isCurrent ? "current" : undefined}>
            <Pressable
              choice={row.kind.is === "empty" ? undefined : pressed}
              name={`Entry ${say.number(row.first)}: ${target} ${flags}`}
            >
              <rect
                x={x}
                y={y}
                width={width}
                height={52}
                fill={isLit ? palette[tone][isCurrent ? "ink" : "wash"] : row.entry ? palette.card : palette.page}
                stroke={isLit ? palette[tone].ink : palette.outline}
              />
            </Pressable>
            <Label at={[middle, y - 12]} size={12} fit={width - 6} mono>
              {row.count === 1 ? say.number(row.first) : "…"}
            </Label>
            <Label at={[middle, y + 17]} {...style} tone={isLit ? tone : row.entry ? "plain" : "muted"}>
              {target || `× ${compactText(row.count, 1e5)}`}
            </Label>
            <Label at={[middle, y + 36]} {...style}>
              {flags}
            </Label>
            {row.entry && page && (
              <PagePill
                at={[x + 4, y + 62, width - 8, 24]}
                row={row}
                table={table}
                text={page}
                process={null}
                type={12}
              />
            )}
          </g>
        );
      })}
    </g>
  );
}
