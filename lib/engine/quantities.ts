// Counts and sizes in words.
import type { PageSize } from "./generated.ts";

/** Exact, in the largest binary unit that divides it. */
export function bytesText(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  const unit = bytes === 0 ? 0 : units.findLastIndex((_, power) => bytes % 1024 ** power === 0);
  return `${countText(bytes / 1024 ** unit)} ${units[unit]}`;
}

export function pageSizeText(size: PageSize): string {
  return bytesText(2 ** size);
}

/** Made once: `toLocaleString` makes one at each call, which shows in the time of a step. */
const grouped = new Intl.NumberFormat("en-US");

export function countText(count: number): string {
  return grouped.format(count);
}

/** Exact below `from`, and otherwise like "1.2M". */
export function compactText(count: number, from = 1e6, maximumSignificantDigits = 4): string {
  return count < from
    ? countText(count)
    : count.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits });
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${countText(count)} ${count === 1 ? noun : plural}`;
}

/** A user's name for something, cut to fit a picture. */
export function shortened(name: string, letters: number): string {
  const all = [...name];
  return all.length > letters ? `${all.slice(0, letters - 1).join("")}…` : name;
}
