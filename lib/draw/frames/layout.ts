// Where the frames, the grid and the disk of one pool go. A frame's row runs on into the grid.
import type { FramePool } from "../../engine/generated.ts";
import type { Placed, Rectangle } from "../motion.ts";
import { isNarrow, type Size } from "../scene.ts";

/** A page, in a frame or on the disk. It keeps its key as it goes between them. */
export interface PlacedPage extends Placed<Rectangle> {
  page: number;
  /** On the disk: a frame holds it too; or it was clean, so that nothing was written. */
  state: "resident" | "stored" | "copy" | "unwritten";
}

export interface PoolLayout {
  /** The top of the first row, and the height of each. */
  top: number;
  pitch: number;
  frames: { left: number; width: number };
  grid: { left: number; width: number; cell: number };
  disk: Rectangle;
  pages: PlacedPage[];
  /** How many pages on the disk find no room. */
  unshown: number;
}

const [headHeight, footHeight, diskHeight, diskTitleWidth] = [66, 28, 54, 50];

export function layOutPool(pool: FramePool, index: number, count: number, size: Size): PoolLayout {
  const [height, narrow] = [size.height / count, isNarrow(size)];
  const head = count > 1 ? headHeight - 16 : headHeight;
  const top = index * height + head;
  const tray = count > 1 || pool.places.length > 8 ? diskHeight - 20 : diskHeight;
  const pitch = Math.min(92, (height - head - footHeight - tray - 10) / Math.max(1, pool.places.length));
  const frames = { left: pool.policy === "clock" ? (narrow ? 18 : 46) : 2, width: narrow ? 104 : 272 };
  const left = frames.left + frames.width + (narrow ? 10 : 22);
  const cell = narrow ? 28 : pool.uses.length > 13 ? 32 : 40;
  const disk: Rectangle = [
    frames.left,
    top + pitch * pool.places.length + footHeight,
    size.width - frames.left - 2,
    tray,
  ];
  const [chipWidth, chipHeight] = [narrow ? 36 : 44, Math.min(44, pitch - 6)];
  const keyOf = (page: number): string => `${pool.byHost} ${pool.pages[page]?.process} ${pool.pages[page]?.address}`;
  const resident = pool.places.flatMap(({ page }, row): PlacedPage[] => {
    const at: Rectangle = [frames.left + 6, top + (row + 0.5) * pitch - chipHeight / 2, chipWidth, chipHeight];
    return page === null ? [] : [{ key: keyOf(page), at, page, state: "resident" }];
  });
  const room = Math.floor((disk[2] - diskTitleWidth - 40) / (chipWidth + 6));
  const stored = pool.disk.slice(-room).flatMap(({ page, written }, place): PlacedPage[] => {
    if (page === null) return [];
    const isCopy = resident.some((other) => other.page === page);
    const at: Rectangle = [disk[0] + diskTitleWidth + place * (chipWidth + 6), disk[1] + 5, chipWidth, tray - 10];
    const state = !written ? "unwritten" : isCopy ? "copy" : "stored";
    return [{ key: `${keyOf(page)}${isCopy ? " copy" : ""}`, origin: keyOf(page), at, page, state }];
  });
  // Several frames or slots may go by one name, as after a copy on write.
  const pages = [...resident, ...stored].map((page, number, all) =>
    all.findIndex(({ key }) => key === page.key) < number ? { ...page, key: `${page.key} ${number}` } : page,
  );
  return {
    top,
    pitch,
    frames,
    grid: { left, width: size.width - left - 2, cell },
    disk,
    pages,
    unshown: pool.onDisk - Math.min(room, pool.disk.length),
  };
}
