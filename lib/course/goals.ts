// Conditions on counters, such as "shadow.cycles < nested.cycles", judged by replay.

import { refuse } from "../engine/errors.ts";
import type { Counters, Snapshot } from "../engine/generated.ts";
import { last } from "../engine/place.ts";
import { countText } from "../engine/quantities.ts";
import type { Input } from "../engine/trace-store.ts";
import { reach, type Snapshots } from "../slides/slide-data.ts";
import { counterTerms } from "../text/terms.ts";

export interface Finding {
  holds: boolean;
  /** The condition in words, with the figures that were found. */
  text: string;
}

const comparisons: Record<string, [words: string, holds: (order: number) => boolean]> = {
  "=": ["must be", (order) => order === 0],
  "<": ["must be below", (order) => order < 0],
  ">": ["must be above", (order) => order > 0],
  "<=": ["must be at most", (order) => order <= 0],
  ">=": ["must be at least", (order) => order >= 0],
};

export function counterNamed(name: string): keyof Counters {
  if (Object.hasOwn(counterTerms, name)) return name as keyof Counters;
  return refuse(`There is no counter "${name}".`, `Use one of: ${Object.keys(counterTerms).join(", ")}.`);
}

/** How much a counter has grown in this action. */
export function growthOf({ counters, countersBefore }: Snapshot, name: keyof Counters): number {
  return counters[name] - countersBefore[name];
}

/** `now` is the lane and the action that a term such as "now.references" speaks of. */
export async function findingsOf(
  snapshots: Snapshots,
  input: Input,
  goal: string[],
  now: { lane?: string | null; action?: number } = {},
): Promise<Finding[]> {
  const figureOf = async (term: string): Promise<[number, string]> => {
    if (/^\d+$/.test(term)) return [Number(term), countText(Number(term))];
    const [, owner, name = ""] = /^(?:(.*)\.)?(.*)$/.exec(term) ?? [];
    const [counter, isNow] = [counterNamed(name), owner === "now"];
    const { snapshot } = await reach(snapshots, input, isNow ? now.lane : (owner ?? now.lane), {
      action: isNow ? (now.action ?? last) : last,
      event: last,
    });
    const figure = isNow ? growthOf(snapshot, counter) : snapshot.counters[counter];
    return [
      figure,
      `${counterTerms[counter][0]}${isNow ? " in your operation" : owner ? ` under ${owner}` : ""} (${countText(figure)})`,
    ];
  };
  const findings: Finding[] = [];
  for (const condition of goal) {
    const [, left = "", sign = "", right = ""] =
      /^\s*(.*\S)\s*(?<![<>])([<>]=?|=)\s*([^=\s].*?)\s*$/.exec(condition) ?? [];
    const [words, holds] =
      comparisons[sign] ?? refuse(`"${condition}" is no goal.`, 'Compare two figures, as in "nested.vmExits >= 1".');
    const [[one, oneText], [other, otherText]] = [await figureOf(left), await figureOf(right)];
    findings.push({ holds: holds(one - other), text: `${oneText} ${words} ${otherText}.` });
  }
  return findings;
}
