// Random programs that try to catch a design with a stale or a wrong translation.

import type { Random } from "../course/random.ts";
import type { JsonObject } from "../engine/json.ts";

/** Low enough for every built-in format. The heap is large enough to be a segment or a huge page. */
const regions: JsonObject[] = [
  { name: "heap", start: "0x1000_0000", size: "4MiB", populate: true, permissions: "rwx" },
  { name: "fresh", start: "0x2000_0000", size: "64KiB" },
];

export const processes = ["a", "b"].map((name) => ({ name, regions }));

/** Few, so that a program comes back to what it has changed, and to its neighbours. */
const pages = [
  "heap",
  "heap+0x1000",
  "heap+0x2000",
  "heap+0x9000",
  "heap+0x200000",
  "heap+0x3ff000",
  "fresh",
  "fresh+0x1000",
];
const lateRegion = { name: "late", start: "0x3000_0000", size: "2MiB" };

export function randomProgram(random: Random, length: number, cores: number): JsonObject[] {
  const [program, living, recent] = [[] as JsonObject[], ["a", "b"], [random.pick(pages)]];
  let hasLate = false;
  const anyPage = (): string => {
    if (random.below(2) === 0) recent.unshift(random.pick(hasLate ? [...pages, "late", "late+0x5000"] : pages));
    return random.pick(recent.slice(0, 3));
  };
  const accesses: (() => JsonObject)[] = [
    () => ({ op: "read", address: anyPage(), size: 4 }),
    () => ({ op: "read", address: anyPage(), size: 4 }),
    () => ({ op: "write", address: anyPage(), size: 4, value: program.length + 1 }),
    () => ({ op: "write", address: anyPage(), size: 4, value: program.length + 1 }),
    () => ({ op: "execute", address: anyPage() }),
  ];
  const changes: (() => JsonObject)[] = [
    () => ({ op: "unmap", address: anyPage(), size: random.pick(["4KiB", "8KiB"]) }),
    () => ({ op: "protect", address: anyPage(), size: "4KiB", permissions: random.pick(["r", "rw", "rx", "none"]) }),
    () => ({ op: "reclaim", address: anyPage(), size: "4KiB" }),
    () => ({ op: "switch", process: random.pick(living) }),
    () => ({ op: "flush" }),
    () => {
      if (living.length > 2) return { op: "exit", process: living.pop() ?? "" };
      living.push(`child${program.length}`);
      return { op: "fork", process: living.at(-1) ?? "" };
    },
    () => {
      if (hasLate) return { op: "invalidate", address: anyPage() };
      hasLate = true;
      return { op: "map", ...lateRegion, populate: random.below(2) === 0 };
    },
  ];
  const switchOn = (core: number): JsonObject => ({
    op: "switch",
    process: random.pick(living),
    ...(core > 0 && { core }),
  });
  while (program.length < length) {
    // A core starts idle, and goes idle when its process exits.
    if (cores > 1 && (program.length === 0 || program.at(-1)?.op === "exit"))
      for (let core = 0; core < cores; core++) program.push(switchOn(core));
    const core = random.below(cores);
    program.push({ ...random.pick(random.below(4) === 0 ? changes : accesses)(), ...(core > 0 && { core }) });
  }
  return program;
}
