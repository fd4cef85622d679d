// Where in a scenario the page stands: what a link, Back and a reload return to.

import type { Position } from "../engine/generated.ts";
import type { ViewOptions } from "../engine/views.ts";

export const screens = ["Walk", "Compare", "Lab", "Papers", "Learn", "Practice", "Teach"] as const;
export type Screen = (typeof screens)[number];

/** A link and `pagewalk chart` know them by these names. */
export const labKeys = ["sweep", "values", "only", "seeds", "base", "counter", "total", "rate", "focus"] as const;

/** What Lab is asked to run and to chart, as it was typed. docs/compare-and-lab.md says what each means. */
export type LabSettings = Partial<Record<(typeof labKeys)[number], string>>;

export interface View {
  screen: Screen;
  lane?: string;
  at?: Position;
  staged?: string[];
  /** None stands for the scenario's own view, with nothing open. */
  shown?: ViewOptions;
  lab?: LabSettings;
}

/** Lab's charts, as an embed and `pagewalk chart` name them. */
export const chartNames = [
  "sweep",
  "run-time",
  "walk-latency",
  "counters",
  "rates",
  "walk-lengths",
  "walk-cycles",
] as const;

export type ChartName = (typeof chartNames)[number];
