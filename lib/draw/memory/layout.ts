// Where the columns, blocks and ribbons of the Memory view go. High addresses are at the top.

import { sum } from "d3-array";
import type { Block, MemoryColumn, MemoryView, Ribbon, RibbonEnd, Space } from "../../engine/generated.ts";
import { shortened } from "../../engine/quantities.ts";
import type { Point } from "../geometry.ts";
import type { Placed, Rectangle } from "../motion.ts";
import type { Size } from "../scene.ts";
import { isNarrow } from "../scene.ts";

export interface PlacedBlock extends Placed<Rectangle> {
  block: Block;
  space: Space;
  group: string | null;
}

export interface PlacedTitle extends Placed<Point> {
  text: string;
}

export interface PlacedRibbon
  extends Placed<[x: number, top: number, bottom: number, toX: number, toTop: number, toBottom: number]> {
  ribbon: Ribbon;
  /** If it passes over columns: the left and right of those. */
  over?: [number, number];
}

export interface MemoryLayout {
  headings: { space: Space; x: number }[];
  titles: PlacedTitle[];
  blocks: PlacedBlock[];
  ribbons: PlacedRibbon[];
}

/** The height at which a ribbon passes over the columns between its ends. */
export const overpassY = 39;
const [groupsTop, titleHeight, tallestRow, tallestFold] = [24, 27, 32, 30];

export function layOutMemory({ columns, ribbons, zoom }: MemoryView, size: Size): MemoryLayout {
  const count = columns.length;
  const width = Math.min(250, size.width / (count + (isNarrow(size) ? 0.2 : count > 3 ? 0.27 : 0.5) * (count - 1)));
  const margin = count === 2 ? Math.max(2, (size.width - 3.3 * width) / 2) : 2;
  const lefts = columns.map((_, index) => margin + (index * (size.width - 2 * margin - width)) / (count - 1));
  const roomIn = ({ groups }: MemoryColumn): number => size.height - groupsTop - 2 - groups.length * titleHeight;
  const blocksIn = ({ groups }: MemoryColumn): Block[] => groups.flatMap(({ blocks }) => blocks);
  const pitch = Math.min(
    zoom === "pages" ? tallestRow : 1.4 * tallestRow,
    ...columns.map((column) => roomIn(column) / sum(blocksIn(column), ({ rows }) => rows)),
  );

  const layout: MemoryLayout = { headings: [], titles: [], blocks: [], ribbons: [] };
  for (const [index, column] of columns.entries()) {
    const [x, { space }] = [lefts[index] as number, column];
    const folds = blocksIn(column).filter(({ content }) => content.is === "fold");
    // What a shorter column has to spare goes to its folds.
    const spare =
      (roomIn(column) - pitch * sum(blocksIn(column), ({ rows }) => rows)) /
      (folds.length + column.groups.length - 1 || 1);
    let y = groupsTop;
    layout.headings.push({ space, x });
    for (const { name, running, blocks } of column.groups) {
      y += titleHeight + (y > groupsTop ? Math.min(spare, 48) : 0);
      const text =
        running && column.groups.length > 1 ? `${shortened(name ?? "", 14)}, running` : shortened(name ?? "", 22);
      layout.titles.push({ key: `${space} ${name}`, at: [x, y - 11], text });
      for (const block of blocks) {
        const own = pitch * block.rows;
        const height = block.content.is === "fold" ? Math.max(own, Math.min(tallestFold, own + spare)) : own;
        layout.blocks.push({
          key: block.key,
          origin: block.origin,
          at: [x, y, width, height],
          block,
          space,
          group: name,
        });
        y += height;
      }
    }
  }
  const placed = new Map(layout.blocks.map((block) => [block.key, block]));
  return { ...layout, ribbons: ribbons.flatMap((ribbon) => placeRibbon(ribbon, placed, lefts) ?? []) };
}

function placeRibbon(ribbon: Ribbon, blocks: Map<string, PlacedBlock>, lefts: number[]): PlacedRibbon | undefined {
  const [from, to] = [blocks.get(ribbon.from.key), blocks.get(ribbon.to.key)];
  if (!from || !to) return undefined;
  const edge = ({ at: [, y, , height] }: PlacedBlock, { top, bottom }: RibbonEnd): [number, number] => {
    // A thin end keeps clear of the block's own edges.
    const inset = bottom - top < 0.2 ? 5 : 0;
    return [y + inset + top * (height - 2 * inset), y + inset + bottom * (height - 2 * inset)];
  };
  const [x, start] = [from.at[0] + from.at[2], edge(from, ribbon.from)];
  const keyFrom = (source: string | null | undefined): string => `${source} ${ribbon.layer} ${ribbon.from.top}`;
  const isFormer = ribbon.kind === "former";
  const passed = lefts.filter((left) => from.at[0] < left && left < to.at[0]);
  return {
    key: `${keyFrom(from.key)}${isFormer || ribbon.kind === "scattered" ? ` ${to.key}` : ""}`,
    origin: keyFrom(isFormer ? from.key : from.origin),
    at: [x, ...start, to.at[0], ...edge(to, ribbon.to)],
    seed: [x, ...start, x + 8, ...start],
    ribbon,
    over: passed.length > 0 ? [passed[0] as number, (passed.at(-1) as number) + from.at[2]] : undefined,
  };
}
