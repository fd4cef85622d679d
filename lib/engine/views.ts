// Which of Walk's views is shown, and what is open in it.
import type { Space, TreeChoice, ViewName } from "./generated.ts";

export const viewNames: ViewName[] = ["path", "tables", "memory", "cores"];

/** As links and stops hold it. */
export interface ViewOptions {
  view: ViewName;
  trees?: string[];
  /** Addresses, each perhaps after its space, as in "gPA:0x5000". The latest is last. */
  open?: string[];
  zoom?: string;
}

export interface ViewRequest extends ViewOptions {
  /** How many rows of text there is room for. */
  rows: number;
}

const mostOpen = 4;

export function locationOf(space: Space, address: string): string {
  return space === "gVA" ? address : `${space}:${address}`;
}

export function isPhysicalLocation(location: string): boolean {
  return /^(g?PA|[mh][PV]A)[: ]/i.test(location);
}

export function withOpened(options: ViewOptions, location: string): ViewOptions {
  return {
    ...options,
    open: [...(options.open ?? []).filter((other) => other !== location), location].slice(-mostOpen),
  };
}

export function treeName({ layer, process }: TreeChoice): string {
  return process === null ? layer : `${layer}:${process}`;
}
