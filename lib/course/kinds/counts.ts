// Counting tables, references and time.
import type { JsonObject } from "../../engine/json.ts";
import { countText } from "../../engine/quantities.ts";
import type { Snapshots } from "../../slides/slide-data.ts";
import { type Maker, pickUnless, type Question } from "../exercise.ts";
import { coldMiss, heapStart, oneProcess, processWith, type Replayed, read, replay } from "./replay.ts";

const title = "A practice problem";

export const tableSize: Maker = async (random, snapshots, given = {}) => {
  const [format, levels, entries] = pickUnless(
    random,
    [
      ["x86-64", 4, 512],
      ["x86-64-la57", 5, 512],
      ["sv39", 3, 512],
      ["x86-32", 2, 1024],
    ] as const,
    given.format,
  );
  const [whole, more] = [random.between(2, 60), random.between(1, entries - 1)];
  const processes = [processWith("app", heapStart, (whole * entries + more) * 4096)];
  const { snapshot, proof } = await replay(snapshots, {
    title,
    schemes: ["native"],
    machine: { guest: { format } },
    processes,
    program: [read("heap")],
  });
  const kibibytes = snapshot.counters.tableBytes / 1024;
  return {
    text: [
      `A page table has ${levels} levels. Each table fills one 4 KiB page, and has ${countText(entries)} entries.`,
      `A process maps ${countText(whole * entries + more)} pages in a row, from an address that is a multiple of 1 GiB, and nothing else.`,
    ],
    tables: [],
    questions: [
      {
        label: "Tables, at all levels",
        type: "count",
        answer: kibibytes / 4,
        mistakes: { "rounded-down": kibibytes / 4 - 1, "leaf-tables-only": whole + 1 },
        proof: { ...proof(), opensCounters: true },
      },
      {
        label: "KiB that they take",
        type: "count",
        unit: "KiB",
        answer: kibibytes,
        carry: ([tables]) => (Number.isInteger(tables) && Number(tables) > 1 ? Number(tables) * 4 : undefined),
        proof: { ...proof(), opensCounters: true },
      },
    ],
  };
};

/** Each with its format, and the words for it. */
const guests = [
  ["x86-32", "2 guest levels"],
  ["sv39", "3 guest levels"],
  ["x86-64", "4 guest levels"],
  ["x86-64-la57", "5 guest levels"],
] as const;
const hosts = [
  ["sv39x4", "3 host levels"],
  ["ept", "4 host levels"],
  ["ept-5", "5 host levels"],
] as const;

function nestedMiss(
  snapshots: Snapshots,
  machine: JsonObject,
  program = coldMiss,
  scheme = "nested",
): Promise<Replayed> {
  return replay(
    snapshots,
    { title, schemes: ["nested", "native", "shadow"], machine, processes: oneProcess, program },
    scheme,
  );
}

export function referenceQuestion(label: string, { all, grown, proof }: Replayed): Question {
  const answer = grown("references");
  const guest = all("entry-read").filter(({ table }) => table.layer === "guest").length;
  const host = all("entry-read").filter(({ table, serves }) => table.layer === "host" && serves === null).length;
  const mistakes = {
    "data-access-counted": answer + 1,
    ...(guest > 1 && host > 0 && { "levels-multiplied": guest * host, "levels-added": guest + host }),
  };
  return { label, type: "count", answer, mistakes, proof: proof() };
}

export const nestedCount: Maker = async (random, snapshots, given = {}) => {
  const questions: Question[] = [];
  const variations: [string, JsonObject, JsonObject][] = [
    ["", {}, {}],
    random.pick([
      [", with 2 MiB guest pages", { pageSize: "2MiB" }, {}],
      [", with 2 MiB host pages", {}, { pageSize: "2MiB" }],
    ]),
    [", with 2 MiB pages on both sides", { pageSize: "2MiB" }, { pageSize: "2MiB" }],
  ];
  for (const [words, guestPages, hostPages] of variations) {
    const [[guest, guestWords], [host, hostWords]] = [
      pickUnless(random, guests.slice(words ? 1 : 0), given.format),
      pickUnless(random, hosts, given.hostFormat),
    ];
    const machine = { guest: { format: guest, ...guestPages }, host: { format: host, ...hostPages } };
    questions.push(referenceQuestion(`${guestWords} over ${hostWords}${words}`, await nestedMiss(snapshots, machine)));
  }
  const [host, hostWords] = pickUnless(random, hosts, given.hostFormat);
  const cached = await nestedMiss(snapshots, { host: { format: host }, walkCache: [2, 2, 2] }, [
    read("heap"),
    read("heap+0x1000"),
  ]);
  questions.push(
    referenceQuestion(
      `4 guest levels over ${hostWords}, when a walk cache holds the hPA of the guest’s leaf table`,
      cached,
    ),
  );
  return {
    text: [
      "How many entries does one TLB miss read under nested paging? The data itself does not count, and nothing is cached unless it says so. A 2 MiB page ends a walk one level early.",
    ],
    tables: [],
    questions,
  };
};

export const accessTime: Maker = async (random, snapshots, given = {}) => {
  const [[guest, guestWords], [host, hostWords]] = [
    pickUnless(random, guests, given.format),
    pickUnless(random, hosts, given.hostFormat),
  ];
  const [lookup, memory, percent] = [random.between(1, 3), random.between(10, 24) * 5, random.between(2, 8)];
  const timeFor = (references: number): number => lookup + memory + (percent / 100) * references * memory;
  const questions: Question[] = [];
  for (const scheme of ["native", "nested"]) {
    const { grown, proof } = await nestedMiss(
      snapshots,
      { guest: { format: guest }, host: { format: host } },
      coldMiss,
      scheme,
    );
    const answer = timeFor(grown("references"));
    const mistakes = {
      "data-access-counted": timeFor(grown("references") + 1),
      "data-access-left-out": answer - memory,
      "data-left-out-of-miss": timeFor(grown("references") - 1),
      "tlb-lookup-left-out": answer - lookup,
    };
    questions.push({
      label: `Nanoseconds for an average access, ${scheme}`,
      type: "decimal",
      answer,
      mistakes,
      proof: proof(),
    });
  }
  return {
    text: [
      `Every access pays ${lookup} ns for the TLB, and ${memory} ns for each read of memory, the data’s included. ${100 - percent}% hit in the TLB. Nothing else is cached.`,
      `There are ${guestWords}, which are all that a native walk reads, and ${hostWords}.`,
    ],
    tables: [],
    questions,
  };
};

export const breakEven: Maker = async (random, snapshots) => {
  const [misses, faults, perReference, perExit] = [
    random.between(2, 12),
    random.between(1, 9) / 100,
    random.between(4, 12),
    random.between(4, 16) * 500,
  ];
  const [nested, shadow] = [await nestedMiss(snapshots, {}), await nestedMiss(snapshots, {}, coldMiss, "shadow")];
  const processes = [{ name: "app", regions: [{ name: "heap", start: heapStart, size: "8MiB" }] }];
  const fault = await replay(snapshots, {
    title,
    schemes: ["shadow"],
    processes,
    program: ["heap", "heap+0x1000"].map((address) => ({ op: "write", address })),
  });
  const [perMiss, perFault] = [
    (nested.grown("references") - shadow.grown("references")) * perReference,
    fault.grown("vmExits") * perExit,
  ];
  return {
    text: [
      `Natively a program runs at 1 cycle per instruction. In 1,000 instructions it has ${misses} TLB misses and ${faults} page faults.`,
      `Both tables have four levels, and each reference beyond a native walk’s costs ${perReference} cycles. Under shadow paging, each page fault takes ${fault.grown("vmExits")} exits of ${countText(perExit)} cycles.`,
    ],
    tables: [],
    questions: [
      {
        label: "Cycles per instruction, nested",
        type: "decimal",
        answer: 1 + (misses * perMiss) / 1000,
        mistakes: { "data-access-counted": 1 + (misses * (perMiss + perReference)) / 1000 },
        proof: nested.proof(),
      },
      {
        label: "Cycles per instruction, shadow",
        type: "decimal",
        answer: 1 + (faults * perFault) / 1000,
        proof: fault.proof(),
      },
      {
        label: "Faults per 1,000 instructions at which they tie (three digits)",
        type: "decimal",
        answer: (misses * perMiss) / perFault,
        carry: ([cycles]) => (Number(cycles) > 1 ? ((Number(cycles) - 1) * 1000) / perFault : undefined),
      },
    ],
  };
};
