// Where the tables of one tree go: a column for each level, and each table near the entry that points to it.

import { max, mean, sum } from "d3-array";
import type { TableNode, TableRef, TableRow, TreeView } from "../../engine/generated.ts";
import { treeName } from "../../engine/views.ts";
import { formatOf } from "../layers.ts";
import type { Placed, Rectangle } from "../motion.ts";
import type { ToneName } from "../palette.ts";
import type { Scene } from "../scene.ts";
import { layerTones } from "../scene.ts";
import type { RowWords } from "./words.ts";
import { rowWords } from "./words.ts";

export interface PlacedTable extends Placed<Rectangle> {
  node: TableNode;
  tone: ToneName;
}

export interface PlacedRow extends Placed<Rectangle> {
  row: TableRow;
  table: TableRef;
  words: RowWords;
  tone: ToneName;
  /** It points to a table that is not shown. */
  closed: boolean;
  /** Where the frame's number begins. */
  indent: number;
}

/** A page, or several, at the end of a row's arrow. */
export interface PlacedPage extends Placed<Rectangle> {
  source: PlacedRow;
}

export interface PlacedPointer extends Placed<[x: number, y: number, toX: number, toY: number]> {
  source: PlacedRow;
}

export interface TreeLayout {
  tables: PlacedTable[];
  rows: PlacedRow[];
  pages: PlacedPage[];
  pointers: PlacedPointer[];
  type: number;
}

export const tableTitleHeight = 19;
const [tableGap, leastGap, registerHeight, leastType] = [11, 26, 46, 11];

/** Under agile paging, a table has the colour of its mode. */
function toneOf({ table, nested }: TableNode): ToneName {
  return nested === false ? "shadow" : layerTones[table.layer];
}

export function layOutTree(
  { nodes, choice }: TreeView,
  area: Rectangle,
  scene: Pick<Scene, "say" | "lane">,
  largest = 16,
): TreeLayout {
  const [left, top, width, height] = area;
  const rootLevel = nodes[0]?.table.level ?? 1;
  const columnOf = ({ table }: TableNode): number => rootLevel - table.level;
  let words = nodes.map((node) => node.rows.map((row) => rowWords(row, node.table, scene)));
  const depth = Math.max(rootLevel - formatOf(choice.layer, scene.lane).leafLevel, ...nodes.map(columnOf)) + 1;
  const tallest = Math.min(largest, height / 2 / ((max(nodes, ({ rows }) => rows.length) ?? 1) + 2.5) + 1.5);
  // Where the type would be too small, a pointer leaves its frame's number to the title of its table.
  if (measured(nodes.map(columnOf), words, depth, width, tallest).type < leastType)
    words = words.map((rows) =>
      rows.map((row) => (row.page || !/^\d/.test(row.target) ? row : { ...row, target: "" })),
    );
  const { widths, indents, type } = measured(nodes.map(columnOf), words, depth, width, Math.max(leastType, tallest));
  const gap = Math.min(70, (width - sum(widths)) / depth);
  const lefts = widths.map(
    (_, column) => left + (width - sum(widths) - gap * depth) / 2 + sum(widths.slice(0, column)) + column * gap,
  );
  const rowsOf = (column: number): number =>
    sum(nodes, (node, number) =>
      columnOf(node) === column
        ? node.rows.length + 1.25
        : columnOf(node) === column - 1
          ? sum(words[number] ?? [], ({ page }) => Number(Boolean(page)))
          : 0,
    );
  const pitch = Math.min(
    2.2 * type,
    ...widths.map((_, column) => (height - (column === 0 ? registerHeight : 0)) / rowsOf(column)),
  );

  const layout: TreeLayout = { tables: [], rows: [], pages: [], pointers: [], type };
  const placedRows = new Map<string, PlacedRow>();
  for (const [column, x] of lefts.entries()) {
    const own = [...nodes.entries()].filter(([, node]) => columnOf(node) === column);
    const sources = layout.rows.filter(({ table, words }) => rootLevel - table.level === column - 1 && words.page);
    const apart = tableGap + Math.max(0, Math.min(30, (height - rowsOf(column) * pitch) / (own.length + 1) / 2));
    const items = [
      ...own.map(([number, node]) => {
        const source = placedRows.get(String(node.parent));
        const rows = node.rows.length * pitch;
        const wanted = source
          ? source.at[1] - tableTitleHeight - Math.min(rows / 3, 2 * pitch)
          : top + (height - rows) / 2;
        return { number, node, source, height: tableTitleHeight + rows + apart, wanted };
      }),
      ...sources.map((source) => ({ number: -1, node: undefined, source, height: pitch, wanted: source.at[1] })),
    ].sort((a, b) => (a.source?.at[1] ?? 0) - (b.source?.at[1] ?? 0));
    const tops = stacked(
      items,
      top + (column === 0 ? registerHeight - tableTitleHeight + 8 : 0),
      top + height + (own.length > 0 ? apart : 0),
    );
    for (const [place, { number, node, source }] of items.entries()) {
      const y = (tops[place] as number) + (node ? tableTitleHeight : 0);
      const start = source && ([source.at[0] + source.at[2], source.at[1] + pitch / 2] as const);
      if (source && start)
        layout.pointers.push({
          key: source.key,
          source,
          at: [...start, x, y + pitch / 2],
          seed: [...start, start[0] + 8, start[1]],
        });
      if (!node) {
        if (source)
          layout.pages.push({ key: source.key, source, at: [x, y + 2, Math.min(widths[column] ?? 0, 130), pitch - 4] });
        continue;
      }
      const [{ table }, tone] = [node, toneOf(node)];
      const key = `${treeName(choice)} ${source?.key ?? "root"}`;
      const box = (row: number, rows: number): Rectangle => [x, y + row * pitch, widths[column] ?? 0, rows * pitch];
      layout.tables.push({ key, node, tone, at: box(0, node.rows.length) });
      for (const [index, row] of node.rows.entries()) {
        const closed =
          row.entry?.[0].is === "table" && !nodes.some(({ parent }) => String(parent) === String([number, index]));
        const placed = {
          key: `${key} ${row.first}`,
          at: box(index, 1),
          row,
          table,
          words: words[number]?.[index] as RowWords,
          tone,
          closed,
          indent: indents[column] ?? 0,
        };
        placedRows.set(String([number, index]), placed);
        layout.rows.push(placed);
      }
    }
  }
  return layout;
}

/** Each column is as wide as its longest row. The last is for pages. Type shrinks if they do not fit. */
function measured(
  columns: number[],
  words: RowWords[][],
  depth: number,
  room: number,
  largest: number,
): { widths: number[]; indents: number[]; type: number } {
  const rowsIn = (column: number): RowWords[] => words.filter((_, node) => columns[node] === column).flat();
  const indents = Array.from(
    { length: depth },
    (_, column) => (max(rowsIn(column), ({ index, target }) => (target ? index.length : 0)) ?? 0) + 1,
  );
  const letters = indents.map((indent, column) =>
    Math.max(
      rowsIn(column).some(({ target }) => target) ? 17 : 14,
      ...rowsIn(column).map(
        ({ index, target, flags }) => (target ? indent + target.length : index.length) + 1.4 + flags.length,
      ),
    ),
  );
  const pageLetters = Math.max(9, ...rowsIn(depth - 1).map(({ page = "" }) => page.length * 1.02));
  const fixed = depth * leastGap + (depth + 1) * 13;
  const type = Math.min(largest, (room - fixed) / (0.6 * (sum(letters) + pageLetters)));
  const pixels = (count: number): number => count * type * 0.6;
  return { widths: [...letters, pageLetters].map((count) => pixels(count) + 13), indents: indents.map(pixels), type };
}

/** The tops of items in their order, each as near to where it wants to be as the others and the bounds allow. */
function stacked(items: { wanted: number; height: number }[], top: number, bottom: number): number[] {
  const clusters: { top: number; members: typeof items }[] = [];
  const place = (members: typeof items): (typeof clusters)[number] => {
    const wishes = members.map(({ wanted }, index) => wanted - sum(members.slice(0, index), ({ height }) => height));
    return {
      members,
      top: Math.max(top, Math.min(mean(wishes) ?? top, bottom - sum(members, ({ height }) => height))),
    };
  };
  for (const item of items) {
    let cluster = place([item]);
    for (
      let last = clusters.at(-1);
      last && last.top + sum(last.members, ({ height }) => height) > cluster.top;
      last = clusters.at(-1)
    )
      cluster = place([...(clusters.pop()?.members ?? []), ...cluster.members]);
    clusters.push(cluster);
  }
  return clusters.flatMap(({ top, members }) =>
    members.map((_, index) => top + sum(members.slice(0, index), ({ height }) => height)),
  );
}
