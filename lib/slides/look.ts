// How a walkthrough is shown, as a link, a flag or the Embed dialog chooses it.
import { refuse } from "../engine/errors.ts";
import type { Radix } from "../text/notation.ts";

export const panelNames = ["stage", "caption", "counters", "transport"] as const;
export type Panel = (typeof panelNames)[number];

export interface Look {
  panels: readonly Panel[];
  theme: "light" | "dark";
  numbers: Radix;
}

export const usualLook: Look = { panels: panelNames, theme: "light", numbers: "hex" };

function oneOf<Word extends string>(thing: string, words: readonly Word[], given: string): Word {
  return (
    words.find((word) => word === given.trim().toLowerCase()) ??
    refuse(`There is no ${thing} “${given.slice(0, 40)}”.`, `Use one of: ${words.join(", ")}.`)
  );
}

export function lookIn({ panels, theme, numbers }: Partial<Record<keyof Look, string>>): Look {
  return {
    panels: panels?.match(/[^\s,]+/g)?.map((panel) => oneOf("panel", panelNames, panel)) ?? usualLook.panels,
    theme: oneOf("theme", ["light", "dark"], theme || usualLook.theme),
    numbers: oneOf("kind of numbers", ["hex", "binary", "decimal"], numbers || usualLook.numbers),
  };
}

/** Only those that differ from the usual. */
export function keysOf(look: Look): Record<string, string> {
  const differing = Object.entries(look).filter(([key, value]) => `${value}` !== `${usualLook[key as keyof Look]}`);
  return Object.fromEntries(differing.map(([key, value]) => [key, `${value}`]));
}
