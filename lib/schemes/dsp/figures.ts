// The numbers that DSP's picture is drawn from.
import type { LaneInfo } from "../../engine/generated.ts";

export type Thresholds = Record<`${"faults" | "misses" | "ratio"}${"Upper" | "Lower"}`, number>;

export function thresholdsOf({ options }: LaneInfo): Thresholds {
  return options as Thresholds;
}

/** Three digits at most, and an exponent for very small numbers. */
export function rateText(rate: number | null): string {
  if (rate === null) return "none";
  const rounded = Number(rate.toPrecision(3));
  return rounded !== 0 && rounded < 0.01 ? Number(rate.toPrecision(2)).toExponential() : String(rounded);
}

/**
 * The ratio of faults to misses at which both modes cost the same under this lane's prices: what a cold
 * nested walk adds to a miss, over what three exits add to a fault. None if either is free.
 */
export function breakEven({ guest, host, prices }: LaneInfo): number | undefined {
  const price = (key: string): number => prices.find((price) => price.key === key)?.cycles ?? 0;
  const levels = (format: LaneInfo["host"]): number => (format ? format.indexBits.length - format.leafLevel + 1 : 0);
  const ratio =
    ((levels(guest) + 1) * levels(host) * price("reference")) / (price("exit") + 2 * price("emulatingExit"));
  return ratio > 0 && Number.isFinite(ratio) ? ratio : undefined;
}
