// The layout of a two-dimensional walk: a column per guest table and one for the data, a row per host level.

import type { CacheId, LaneInfo, Layer, Snapshot, TableRef } from "../engine/generated.ts";
import { isPhysical } from "../text/notation.ts";
import {
  hostSkipperOf,
  levelsOf,
  named,
  type ReadStep,
  reached,
  readOf,
  readsIn,
  type Step,
  skipperOf,
} from "./attempt.ts";
import type { Column, Point } from "./geometry.ts";
import { pathOf, walkedHost } from "./layers.ts";

export interface Cell {
  layer: Layer;
  level: number;
  at: Point;
  read?: ReadStep;
  skipper?: CacheId;
  /** The entry that a skipped cell stands for, where the snapshot has it. */
  entry?: TableRef;
  /** The arrow that leads here from the cell before. */
  arrival?: { points: Point[]; from: Cell };
}

export interface GridColumn extends Column {
  /** Null for the data. */
  level: number | null;
  /** What its host walk translates, once that is known. */
  guestPhysical?: string;
  /** Its host cells, top down, and then the guest's cell or the data. */
  cells: Cell[];
}

export interface Grid {
  columns: GridColumn[];
  rows: { level: number; y: number }[];
  radius: number;
  bottom: number;
  /** Where to name each cache that skipped something. */
  skips: { cache: CacheId; at: Point; wide: boolean }[];
}

export interface GridRequest {
  snapshot: Snapshot;
  lane: LaneInfo;
  attempt: Step[];
  /** The guest levels that it shows, and a column for each and one more. */
  levels: number[];
  columns: Column[];
  top: number;
  bottom: number;
  /** The first table's host-physical address is known, so its column has no host walk. */
  located?: boolean;
}

export function layOutGrid({ snapshot, lane, attempt, levels, columns, top, bottom, located }: GridRequest): Grid {
  const host = walkedHost(lane);
  const hostLevels = lane.host ? levelsOf(lane.host, readsIn(attempt, host), snapshot.paths.host) : [];
  const spacing = (bottom - top - 8) / hostLevels.length;
  const rows = hostLevels.map((level, row) => ({ level, y: top + row * spacing }));
  const radius = Math.min(18, spacing * 0.34);

  const laidOut = [...levels, null].map((serves, position): GridColumn => {
    const column = columns[position] as Column;
    const leaf = readsIn(attempt, host).find((read) => read.serves === serves && read.verdict.is === "page");
    const inRegisters = lane.guest.rootInRegisters && serves === lane.guest.indexBits.length;
    const ownRows =
      (located && position === 0) || inRegisters ? [] : rows.filter((row) => row.level >= (leaf?.table.level ?? 0));
    const hostCells = ownRows.map(({ level, y }): Cell => {
      const entry =
        serves === null ? pathOf(host, snapshot).find((view) => view.table.level === level)?.table : undefined;
      const skipper = hostSkipperOf(attempt, level, serves);
      return {
        layer: host,
        level,
        at: [column.middle, y],
        read: readOf(attempt, host, level, serves),
        skipper,
        entry,
      };
    });
    const level = serves ?? 0;
    const entry = snapshot.paths.guest.find((view) => view.table.level === level)?.table;
    const own: Cell = {
      layer: "guest",
      level,
      at: [column.middle, bottom],
      read: readOf(attempt, "guest", level),
      entry,
    };
    const cells = [...hostCells, serves === null ? own : { ...own, skipper: skipperOf(attempt, level) }];
    return {
      ...column,
      level: serves,
      cells,
      guestPhysical: guestPhysicalOf(snapshot, attempt, serves, position === 0),
    };
  });
  connect(laidOut, radius);
  return { columns: laidOut, rows, radius, bottom, skips: skipsIn(laidOut) };
}

function guestPhysicalOf(
  snapshot: Snapshot,
  attempt: Step[],
  serves: number | null,
  first: boolean,
): string | undefined {
  const reads = readsIn(reached(attempt), "guest");
  if (serves === null) {
    const hits = named(attempt, "cache-hit").filter(({ event }) => isPhysical(event.layer) && event.serves === null);
    const asked =
      hits[0]?.event.input ?? readsIn(attempt, "host", "folded").find((read) => read.serves === null)?.table.input;
    return reads.some((read) => read.verdict.is === "page") ? asked : undefined;
  }
  const pointer = reads.find((read) => read.table.level === serves + 1)?.verdict;
  if (pointer?.is === "table") return pointer.address;
  return first ? snapshot.paths.guest.find((view) => view.table.level === serves)?.table.address : undefined;
}

/** Where the guest's table of `level` is, or with none its data, before the walk has found that out. */
export function guestPhysicalAhead({ paths, guestPhysical }: Snapshot, level: number | null): string | undefined {
  return level === null
    ? (guestPhysical ?? undefined)
    : paths.guest.find(({ table }) => table.level === level)?.table.address;
}

function connect(columns: GridColumn[], radius: number): void {
  let from: Cell | undefined;
  for (const column of columns) {
    for (const cell of column.cells) {
      const [x, y] = cell.at;
      const ownRadius = isPhysical(cell.layer) ? radius : 18;
      if (from && isPhysical(from.layer)) {
        cell.arrival = {
          from,
          points: [
            [x, from.at[1] + radius],
            [x, y - ownRadius],
          ],
        };
      } else if (from) {
        const [fromX, fromY] = from.at;
        cell.arrival = {
          from,
          points: [
            [fromX + 18, fromY],
            [column.left, fromY],
            [column.left, y],
            [x - ownRadius, y],
          ],
        };
      }
      from = cell;
    }
  }
}

/** The TLB and the walk cache skip a block of columns; the nested caches, part of one. */
function skipsIn(columns: GridColumn[]): Grid["skips"] {
  const groups = new Map<string, Cell[]>();
  for (const column of columns) {
    for (const cell of column.cells.filter((cell) => cell.skipper)) {
      const key = cell.skipper?.startsWith("nested") ? `${column.level}` : `${cell.skipper}`;
      groups.set(key, [...(groups.get(key) ?? []), cell]);
    }
  }
  return [...groups.values()].map((cells) => {
    const hosts = cells.filter((cell) => isPhysical(cell.layer));
    const [xs, ys] = [cells.map((cell) => cell.at[0]), (hosts.length > 0 ? hosts : cells).map((cell) => cell.at[1])];
    const middle = (values: number[]): number => (Math.min(...values) + Math.max(...values)) / 2;
    return { cache: cells[0]?.skipper as CacheId, at: [middle(xs), middle(ys)], wide: new Set(xs).size > 1 };
  });
}
