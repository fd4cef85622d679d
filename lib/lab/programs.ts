// Generated workloads, as parts of a scenario.
import type { JsonValue, Pattern } from "../engine/generated.ts";
import type { JsonObject } from "../engine/json.ts";

/** The seven programs of the DMT paper's Table 4, with their footprints. */
export const footprints = {
  redis: "155GiB",
  memcached: "95GiB",
  gups: "128GiB",
  btree: "125GiB",
  canneal: "62GiB",
  xsbench: "84GiB",
  graph500: "123GiB",
} satisfies Partial<Record<Pattern, string>>;

export const patternNames: Record<Pattern, string> = {
  random: "Uniform reads",
  sequential: "Sequential",
  strided: "Strided",
  zipf: "Zipf key-value",
  "pointer-chase": "Pointer chase",
  graph: "Graph traversal",
  fork: "Fork-heavy",
  churn: "Map/protect churn",
  switching: "Many processes",
  redis: "Redis",
  memcached: "Memcached",
  gups: "GUPS",
  btree: "BTree",
  canneal: "Canneal",
  xsbench: "XSBench",
  graph500: "Graph500",
};

/** The OS rewrites a whole region for each burst of some patterns, so those start smaller. */
export function usualScale(pattern: Pattern): { size: string; count: string; warmUp: string } {
  if (["fork", "churn", "switching"].includes(pattern)) return { size: "256KiB", count: "100_000", warmUp: "10_000" };
  const size = (footprints as Partial<Record<Pattern, string>>)[pattern];
  return size
    ? { size, count: "100_000", warmUp: "400_000" }
    : { size: "256MiB", count: "1_000_000", warmUp: "100_000" };
}

/** One process, which runs `pattern` over a populated heap. `keys` are the operation's others. */
export function overHeap(
  pattern: Pattern,
  size: JsonValue,
  keys: JsonObject,
): { processes: JsonObject[]; program: JsonObject[] } {
  // The five other programs have their instructions by default. These two patterns have none.
  const instructions = ({ gups: 8, btree: 35 } as Partial<Record<Pattern, number>>)[pattern];
  const regions = [{ name: "heap", start: "0x4000_0000", size, populate: true }];
  return {
    processes: [{ name: "app", regions, ...(pattern === "switching" && { copies: 16 }) }],
    program: [{ op: "workload", pattern, region: "heap", ...keys, ...(instructions && { instructions }) }],
  };
}
