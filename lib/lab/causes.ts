// Cycles by cause, which Compare draws at one step and Lab at the end.

import { sum } from "d3-array";
import type { Bar, Part } from "../charts/chart.ts";
import { ratioText } from "../charts/parts.tsx";
import type { Breakdowns } from "../engine/generated.ts";

export const cyclesUnit = "cycles (model)";

export const causes: Part[] = [
  ["instructions", "instructions", "outline"],
  ["data", "data", "tag"],
  ["references", "references", "host"],
  ["updates", "faults and updates", "guest"],
  ["exits", "VM exits", "fault"],
  ["emulator", "signals and mmap", "shadow"],
  ["disk", "disk", 5],
  ["copies", "host’s copies", 6],
];

/** Each with its ratio to the scenario's first lane, if that is among them. */
export function causeBars(lanes: { label: string; number: number; breakdowns: Breakdowns; onPress?(): void }[]): Bar[] {
  const totals = lanes.map(({ breakdowns }) => sum(Object.values(breakdowns.causes)));
  return lanes.map(({ label, breakdowns, onPress }, index) => {
    const ratio = (totals[index] ?? 0) / (totals[lanes.findIndex(({ number }) => number === 0)] ?? 0);
    return {
      label,
      parts: breakdowns.causes,
      note: Number.isFinite(ratio) ? `${ratioText(ratio)}×` : undefined,
      onPress,
    };
  });
}
