// What a sweep shows: where the ranking flips, and which lanes the key does not reach.

import type { Result } from "../engine/results.ts";
import { inOrder } from "./sweep-values.ts";

/** Between two values, `ahead` has come to count less than `behind`. */
export interface Flip {
  from: string;
  to: string;
  ahead: string;
  behind: string;
}

/** Each series has a count for each value, where its run gave one. Ties in between are passed over. */
export function flipsIn(values: string[], series: { label: string; counts: (number | undefined)[] }[]): Flip[] {
  const ordered = inOrder([...values.entries()], ([, value]) => value);
  const flips = series.flatMap((one, position) =>
    series.slice(position + 1).flatMap((other) => {
      const leads = ordered.flatMap(([index, value]) => {
        const lead = Math.sign((other.counts[index] ?? Number.NaN) - (one.counts[index] ?? Number.NaN));
        return lead ? [{ value, lead }] : [];
      });
      return leads.flatMap(({ value: to, lead }, index) => {
        const [before, [ahead, behind]] = [leads[index - 1], lead > 0 ? [one, other] : [other, one]];
        return before && before.lead !== lead
          ? [{ from: before.value, to, ahead: ahead.label, behind: behind.label }]
          : [];
      });
    }),
  );
  const rank = ({ to }: Flip): number => ordered.findIndex(([, value]) => value === to);
  return flips.sort((a, b) => rank(a) - rank(b));
}

export function flipText({ from, to, ahead, behind }: Flip): string {
  return `Between ${from} and ${to}, ${ahead} drops below ${behind}.`;
}

const exitPrices = ["exit", "emulatingExit", "hypercall", "nestedExit"];

/** `runs` are one lane's, at each value. */
export function remarkOn(
  key: string,
  label: string,
  runs: Pick<Result, "counters" | "breakdowns">[],
): string | undefined {
  const price = /costs\.(\w+)/.exec(key)?.[1] ?? "";
  const isPaid = (other: string): boolean => runs.some(({ breakdowns }) => breakdowns.cycles[other]);
  const others = exitPrices.includes(price) ? exitPrices.filter((other) => other !== price && isPaid(other)) : [];
  if (others.length > 0)
    return `${isPaid(price) ? "Some of the" : "The"} exits of ${label} have another price: ${others.map((other) => `costs.${other}`).join(", ")}.`;
  const isFlat = runs.length > 1 && new Set(runs.map(({ counters }) => JSON.stringify(counters))).size === 1;
  return isFlat ? `No counter of ${label} depends on ${key} here.` : undefined;
}
