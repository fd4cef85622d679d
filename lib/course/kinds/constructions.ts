// Tasks whose answer is a scenario, or prose.
import type { JsonObject } from "../../engine/json.ts";
import { essayLabel, type Maker } from "../exercise.ts";
import { heapStart, processWith, read } from "./replay.ts";

const rules = "Only your processes and program count: the replay uses this task’s machine and prices.";
const buffer = { name: "buffer", start: "0x5000_0000", size: "256KiB", populate: true };

function construction(
  task: string,
  schemes: string[],
  machine: JsonObject,
  program: JsonObject[],
  goal: string[],
): ReturnType<Maker> {
  const starter = {
    version: 1,
    title: "Build it",
    description: task,
    schemes,
    machine,
    processes: [processWith("app", heapStart, "8MiB", buffer)],
    program,
  };
  return Promise.resolve({
    text: [task, rules],
    tables: [],
    questions: [{ label: "Your scenario", type: "scenario", starter, goal }],
  });
}

function race(task: string, schemes: string[]): Maker {
  const [winner, ...others] = schemes;
  return (random) => {
    const [entries, exit] = [random.pick([8, 12, 16, 24, 32]), random.between(6, 12) * 500];
    const goal = [`${winner}.accesses >= 1000`, ...others.map((other) => `${winner}.cycles < ${other}.cycles`)];
    const machine = { tlb: [{ entries }], costs: { emulatingExit: exit } };
    const program = [{ op: "workload", pattern: "random", region: "heap", count: 1000 }];
    return construction(
      `${task} Make at least 1,000 accesses. The TLB has ${entries} entries, and an exit that fills or emulates costs ${exit} cycles.`,
      schemes,
      machine,
      program,
      goal,
    );
  };
}

export const shadowWins = race(
  "Write a program that takes fewer cycles under shadow paging than under nested paging.",
  ["shadow", "nested"],
);
export const agileWins = race(
  "Write a program that takes fewer cycles under agile paging than under both nested and shadow paging.",
  ["agile", "nested", "shadow"],
);

export const alwaysMiss: Maker = (random, _, { entries = random.between(3, 6) } = {}) => {
  return construction(
    `The TLB has ${entries} entries, and evicts the least recently used. Write a program of at least 20 accesses, of which every one misses.`,
    ["native"],
    { tlb: [{ entries }] },
    [read("heap")],
    ["accesses >= 20", "tlbMisses = accesses"],
  );
};

export const faultOnHit: Maker = (random) => {
  const faults = random.between(1, 4);
  return construction(
    `Show that a page fault needs no TLB miss: write a program with at least ${faults} of them, and more faults than misses. A region without “populate” faults at each page’s first touch.`,
    ["native"],
    {},
    [read("heap")],
    [`guestFaults >= ${faults}`, "guestFaults > tlbMisses"],
  );
};

export const modelLimits: Maker = async () => ({
  text: ["Name three things that Pagewalk’s model leaves out. For one of them, say which scheme it flatters, and why."],
  tables: [],
  questions: [{ label: essayLabel, type: "essay" }],
});
