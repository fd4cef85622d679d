// The layout of a fetch: a row for each layer.
import { rowHeight } from "../../draw/parts/MiniTable.tsx";
import type { Layer } from "../../engine/generated.ts";

export interface Row {
  layer: Layer;
  /** Of its titles, and of its first line below them. */
  titleY: number;
  top: number;
  lines: number;
}

export function layOutRows(depth: number): Row[] {
  const layers: Layer[] = ["guest", "host", "outer"];
  let titleY = depth > 1 ? 42 : 48;
  return layers.slice(0, depth + 1).map((layer) => {
    const row = { layer, titleY, top: titleY + 14, lines: layer === "guest" && depth < 2 ? 5 : 3 };
    titleY += row.lines * rowHeight + (depth > 1 ? 29 : 46);
    return row;
  });
}
