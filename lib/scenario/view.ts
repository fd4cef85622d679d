// Where in a scenario the page stands: what a link, Back and a reload return to.

import type { Position } from "../engine/generated.ts";
import type { ViewOptions } from "../engine/views.ts";

export const screens = ["Walk", "Compare", "Lab", "Learn", "Practice"] as const;
export type Screen = (typeof screens)[number];

export interface View {
  screen: Screen;
  lane?: string;
  at?: Position;
  staged?: string[];
  /** None stands for the scenario's own view, with nothing open. */
  shown?: ViewOptions;
}
