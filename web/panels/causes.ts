// Cycles by cause, which Compare draws at one step and Lab at the end.
import { sum } from "d3-array";
import type { Breakdowns } from "../../lib/engine/generated.ts";
import type { Bar, Part } from "../ui/charts/Bars.tsx";

export const cyclesUnit = "cycles (model)";

export const causes: Part[] = [
  ["instructions", "instructions", "var(--outline)"],
  ["data", "data", "var(--tag)"],
  ["references", "references", "var(--host)"],
  ["updates", "faults and updates", "var(--guest)"],
  ["exits", "VM exits", "var(--fault)"],
  ["emulator", "signals and mmap", "var(--shadow)"],
  ["disk", "disk", "var(--series-5)"],
  ["copies", "host’s copies", "var(--series-6)"],
];

/** Each with its ratio to the scenario's first lane, if that is among them. */
export function causeBars(lanes: { label: string; number: number; breakdowns: Breakdowns; onPress?(): void }[]): Bar[] {
  const totals = lanes.map(({ breakdowns }) => sum(Object.values(breakdowns.causes)));
  return lanes.map(({ label, breakdowns, onPress }, index) => {
    const ratio = (totals[index] ?? 0) / (totals[lanes.findIndex(({ number }) => number === 0)] ?? 0);
    return {
      label,
      parts: breakdowns.causes,
      note: Number.isFinite(ratio) ? `${ratio.toFixed(ratio < 10 ? 2 : 0)}×` : undefined,
      onPress,
    };
  });
}
