// What a layer of tables has in a lane and in a snapshot.
import type { FormatInfo, LaneInfo, Layer, Snapshot, TableView } from "../engine/generated.ts";
import { isPhysical } from "../text/notation.ts";

/** Shadow and twin tables have the guest's indices. */
export function formatOf(layer: Layer, lane: LaneInfo): FormatInfo {
  return (isPhysical(layer) && lane.host) || lane.guest;
}

export function indexBits(format: FormatInfo, level: number): number {
  return format.indexBits.at(-level) ?? 0;
}

export function pathOf(layer: Layer, { paths }: Snapshot): TableView[] {
  return paths[layer === "guest" || layer === "host" || layer === "outer" ? layer : "direct"];
}

/** The table that hardware walks beneath the guest's. */
export function walkedHost({ depth }: LaneInfo): Layer {
  return depth > 1 ? "folded" : "host";
}
