// The research designs.
import type { JsonObject } from "../../engine/json.ts";
import { hex, type Maker, pickUnless, type Question } from "../exercise.ts";
import { referenceQuestion } from "./counts.ts";
import { coldMiss, oneProcess, processWith, read, replay } from "./replay.ts";

const title = "A practice problem";

export const fourSchemes: Maker = async (random, snapshots, given = {}) => {
  const [levels, format] = pickUnless(
    random,
    [
      [4, "x86-64"],
      [5, "x86-64-la57"],
    ] as const,
    given.levels,
  );
  const nestedLevels = random.between(1, levels - 1);
  const schemes = ["shadow", { scheme: "agile", nestedLevels }, "tpt"];
  const scenario = {
    title,
    seed: random.between(1, 1e6),
    schemes,
    machine: { guest: { format } },
    processes: oneProcess,
    program: coldMiss,
  };
  const tpt = await replay(snapshots, scenario, "tpt");
  const [frame, tagAddress] = [
    Number(tpt.all("tag-check").at(-1)?.frame),
    Number(tpt.all("tag-check").at(-1)?.tagAddress),
  ];
  const forged = await replay(
    snapshots,
    { ...scenario, program: [{ op: "poke", target: "tag", address: "heap", flip: 0 }, read("heap")] },
    "tpt",
  );
  const choices = ["The access succeeds", "The guest gets a page fault", "The hypervisor gets a TPT fault"];
  return {
    text: [
      `The guest’s table has ${levels} levels, and the host’s 4. Every table is filled, and nothing is cached. Count the references of one TLB miss.`,
      `Under TPT, the array of 4-byte tags starts at hPA ${hex(tagAddress - frame * 4)}, and the data is in host frame ${hex(frame)}.`,
    ],
    tables: [],
    questions: [
      referenceQuestion("Shadow paging", await replay(snapshots, scenario, "shadow")),
      referenceQuestion(
        `Agile paging, with the lowest ${nestedLevels} of the levels nested`,
        await replay(snapshots, scenario, "agile"),
      ),
      { label: "TPT, entries and tags together", type: "count", answer: tpt.grown("references"), proof: tpt.proof() },
      {
        label: "hPA of the data’s tag",
        type: "address",
        answer: tagAddress,
        mistakes: { "index-not-scaled": tagAddress - frame * 3 },
        proof: tpt.proof(`reference ${tpt.grown("references")}`),
      },
      {
        label: "If that tag names another VM",
        type: "choice",
        choices,
        answer: choices[forged.physical ? 0 : forged.grown("guestFaults") ? 1 : 2],
        proof: forged.proof(),
      },
    ],
  };
};

export const agilePolicy: Maker = async (random, snapshots) => {
  const [stores, threshold, level] = [random.between(7, 30), random.between(2, 5), random.between(1, 3)];
  const store = { op: "set-entry", address: "heap", level, accessed: true };
  const program = [read("heap"), { op: "reset-counters" }, ...Array.from({ length: stores }, () => store), ...coldMiss];
  const scenario = { title, schemes: [{ scheme: "agile", threshold }, "shadow"], processes: oneProcess, program };
  const exits = async (scheme: string): Promise<Question> => {
    const { snapshot, proof } = await replay(snapshots, scenario, scheme, 2 + stores);
    return {
      label: `Exits for the stores, under ${scheme} paging`,
      type: "count",
      answer: snapshot.counters.vmExits,
      proof: proof(),
    };
  };
  return {
    text: [
      `Both tables have four levels, and every guest table starts shadowed. Agile paging moves a table, and all below it, to nested mode at trapped write number ${threshold}.`,
      `Within one interval, the guest stores ${stores} times to one of its L${level} tables. L1 is the leaf.`,
    ],
    tables: [],
    questions: [
      await exits("shadow"),
      await exits("agile"),
      referenceQuestion(
        "References of a later miss through that table, under agile paging",
        await replay(snapshots, scenario, "agile"),
      ),
    ],
  };
};

export const directArithmetic: Maker = async (random, snapshots) => {
  const [start, offset] = [0x7f00_0000_0000 + random.between(1, 0xfff) * 2 ** 24, random.between(0x10_0000, 0x7f_fff0)];
  const direct = await replay(snapshots, {
    title,
    seed: random.between(1, 1e6),
    schemes: [{ scheme: "dmt", depth: 0 }],
    processes: [processWith("app", start, "8MiB")],
    program: [read(start + offset)],
  });
  const [base, index, entry] = (["base", "index", "address"] as const).map((key) =>
    Number(direct.all("tea-index")[0]?.[key]),
  ) as [number, number, number];

  const guestStart = random.between(0x10, 0xbe) * 2 ** 24;
  const address = guestStart + random.between(0x1000, 0x7f_ff00);
  const scenario = {
    title,
    schemes: ["hspt"],
    machine: { guest: { format: "armv7" } },
    processes: [processWith("app", guestStart, "8MiB")],
    program: [read(address), read(address)],
  };
  const [first, second] = [await replay(snapshots, scenario, undefined, 1), await replay(snapshots, scenario)];
  const rebase = first.all("rebase")[0];
  return {
    text: [
      `DMT, with no hypervisor: a region starts at ${hex(start)}, and its TEA at ${hex(base)}. Pages have 4 KiB, and entries 8 bytes. The program reads ${hex(start + offset)}.`,
      `HSPT: a guest process’s window, its GDVAS, starts at hVA ${hex(rebase?.base ?? 0)}. The guest reads gVA ${hex(address)} for the first time, and then again.`,
    ],
    tables: [],
    questions: [
      { label: "DMT: index in the TEA", type: "address", answer: index, proof: direct.proof("step 4") },
      {
        label: "DMT: address of the entry",
        type: "address",
        answer: entry,
        mistakes: { "index-not-scaled": base + index },
        carry: ([own]) => (Number(own) > 0 ? base + Number(own) * 8 : undefined),
        proof: direct.proof("reference 1"),
      },
      {
        label: "HSPT: address that the host’s load uses",
        type: "address",
        answer: Number(rebase?.sum),
        proof: first.proof("step 2"),
      },
      {
        label: "HSPT: that address is",
        type: "choice",
        choices: ["a gPA", "an hVA", "an hPA"],
        answer: "an hVA",
        proof: first.proof("step 2"),
      },
      {
        label: "HSPT: signals for the two reads",
        type: "count",
        answer: second.snapshot.counters.signals,
        proof: first.proof("exit"),
      },
    ],
  };
};

export const switchingRules: Maker = async (random, snapshots) => {
  // Misses and faults in 10^9 instructions, each range well inside one of the first three rules.
  const samples = random.shuffled([
    [random.between(11, 40) * 1e6, random.between(1, 3) * 100],
    [random.between(1, 7) * 1e6, random.between(6, 30) * 100],
    [random.between(1, 9) * 1e4, random.between(1, 9)],
  ]);
  const [questions, choices]: [Question[], string[]] = [[], ["Shadow", "Nested", "Stay"]];
  for (const [tlbMisses = 0, guestFaults = 0] of samples) {
    const pokes = Object.entries({ instructions: 1e9, tlbMisses, guestFaults }).map(
      ([register, value]): JsonObject => ({ op: "poke", target: "register", register, value }),
    );
    const { all, proof } = await replay(snapshots, {
      title,
      schemes: ["dsp"],
      processes: oneProcess,
      program: [...pokes, { op: "tick" }],
    });
    const rule = all("rule").find(({ fires }) => fires)?.rule ?? 0;
    questions.push({
      label: `${tlbMisses / 1e6} misses and ${guestFaults / 1e6} faults`,
      type: "choice",
      choices,
      answer: choices[rule - 1],
      hint: "Try the rules in order, with both rates. A rule applies only if both of its conditions hold.",
      proof: proof(`step ${2 + rule}`),
    });
  }
  const rows = [
    ["1", "misses > 10 and faults < 0.0004", "shadow"],
    ["2", "faults > 0.0005 and misses < 8", "nested"],
    ["3", "misses < 0.1 and faults < 0.00001", "stay"],
  ];
  return {
    text: [
      "Dynamic switching samples TLB misses and page faults per 1,000 instructions. What does it decide for the whole VM after each of these intervals?",
    ],
    tables: [{ title: "Its first rules", columns: ["rule", "if", "then"], rows }],
    questions,
  };
};
