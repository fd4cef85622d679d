// The layout of one tree's tables along a path, each a step lower than the one that points to it.

import type { CacheId, FormatInfo, Layer, TableView } from "../engine/generated.ts";
import { isPhysical } from "../text/notation.ts";
import {
  attemptOf,
  currentEvent,
  isSoftwareStep,
  levelsOf,
  type ReadStep,
  readOf,
  readsIn,
  type Step,
  selectedRow,
  skipperOf,
} from "./attempt.ts";
import { type Column, columnsBetween, type Point } from "./geometry.ts";
import { formatOf, indexBits, pathOf } from "./layers.ts";
import { rowHeight } from "./parts/MiniTable.tsx";
import type { Scene } from "./scene.ts";
import { canvas } from "./scene.ts";

export interface Stair {
  level: number;
  /** Its top left corner. */
  at: Point;
  width: number;
  height: number;
  /** None if there is no such table. */
  view?: TableView;
  /** A question is open, and the walk has not read it. */
  hidden: boolean;
  read?: ReadStep;
  skipper?: CacheId;
  current: boolean;
  /** Where its selected row is. */
  rowY: number;
  /** From that row to whatever is next, and whether the entry really leads there. */
  onward: Point[];
  leadsOn: boolean;
}

export interface Staircase {
  layer: Layer;
  format: FormatInfo;
  input: string;
  attempt: Step[];
  columns: Column[];
  stairs: Stair[];
  /** The top left corner of the page. */
  pageAt: Point;
}

const gap = 34;

export function layOutStaircase({ snapshot, lane, asking }: Scene): Staircase {
  const event = currentEvent(snapshot);
  const layer = "table" in event ? event.table.layer : "guest";
  const format = formatOf(layer, lane);
  const path = pathOf(layer, snapshot);
  const walking = !isSoftwareStep(snapshot);
  const attempt = walking ? attemptOf(snapshot) : [];
  // A table that is being filled is not linked into the path yet.
  const edited = !walking && snapshot.table ? [snapshot.table] : [];
  const levels = levelsOf(
    format,
    readsIn(attempt, layer),
    [...path, ...edited].sort((a, b) => b.table.level - a.table.level),
  );
  const columns = columnsBetween(0, canvas.width, levels.length + 1);
  const descent = Math.min(40, 132 / levels.length);
  const cornerOf = (position: number): Point => [
    (columns[position] as Column).left + gap / 2,
    136 + position * descent,
  ];

  const stairs = levels.map((level, position): Stair => {
    const [read, skipper] = [readOf(attempt, layer, level), skipperOf(attempt, level)];
    const views = walking && !skipper ? snapshot.walked : [...path, ...edited];
    const seen = views.findLast(({ table }) => table.level === level && (!walking || table.layer === layer));
    const view = seen ?? (read?.phase === "future" ? path.find(({ table }) => table.level === level) : undefined);
    const [[left, top], [nextLeft, nextTop]] = [cornerOf(position), cornerOf(position + 1)];
    const width = (columns[position] as Column).width - gap;
    const rows = Math.min(5, 2 ** indexBits(format, level));
    const rowY = top + rowHeight * (0.5 + (view ? view.index - (view.rows[0]?.index ?? 0) : rows >> 1));
    const bend = nextLeft - gap * 0.6;
    const onward: Point[] = [
      [left + width, rowY],
      [bend, rowY],
      [bend, nextTop + 6],
      [nextLeft, nextTop + 6],
    ];
    const verdict = read?.event.verdict ?? (view && selectedRow(view)?.verdict);
    const leadsOn = seen !== undefined && verdict !== undefined && "address" in verdict;
    const current = walking ? read?.phase === "current" : edited[0]?.table.level === level;
    return {
      level,
      at: [left, top],
      width,
      height: rows * rowHeight,
      view,
      hidden: asking === true && !seen,
      read,
      skipper,
      current,
      rowY,
      onward,
      leadsOn,
    };
  });
  const input = isPhysical(layer) ? (path[0]?.table.input ?? snapshot.focus) : snapshot.focus;
  return { layer, format, input, attempt, columns, stairs, pageAt: cornerOf(levels.length) };
}
