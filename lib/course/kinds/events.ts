// Exits and faults, event by event.
import type { JsonObject } from "../../engine/json.ts";
import type { Maker, Question } from "../exercise.ts";
import { heapStart, processWith, type Replayed, read, replay } from "./replay.ts";

const fresh = { name: "fresh", start: "0x5000_0000", size: "1MiB" };
const processes = [processWith("app", heapStart, "1MiB", fresh), processWith("other", heapStart, "4KiB")];
const write = (address: string): JsonObject => ({ op: "write", address });

export const shadowEvents: Maker = async (random, snapshots) => {
  const [stores, pages, faults] = [random.between(2, 7), random.between(2, 5), random.between(1, 4)];
  const each = (count: number, first: number, make: (offset: number) => JsonObject): JsonObject[] =>
    Array.from({ length: count }, (_, before) => make((first + before) * 4096));
  const events = random.shuffled<[label: string, JsonObject[], hint: string]>([
    [
      `It reads ${pages} pages that its table maps, for the first time`,
      each(pages, 16, (offset) => read(`heap+${offset}`)),
      "The guest’s table is fine, but each page has no shadow entry yet.",
    ],
    [
      `It stores to ${stores} entries of a leaf table that is shadowed`,
      each(stores, 32, (offset) => ({ op: "set-entry", address: `heap+${offset}`, accessed: true })),
      "The table is write-protected, and nothing is refilled until an access needs it.",
    ],
    [
      `It writes to ${faults} more of the pages that its OS maps on demand; their leaf table is shadowed`,
      each(faults, 1, (offset) => write(`fresh+${offset}`)),
      "Follow one page: the guest must hear of its fault, then write an entry, and then the shadow must learn of it.",
    ],
    [
      "It misses the TLB on a page that is shadowed",
      [{ op: "clear-caches" }, read("heap")],
      "Hardware walks the shadow table by itself. Ask whether it finds all that it needs.",
    ],
    [
      "It switches to another process, and back",
      ["other", "app"].map((process) => ({ op: "switch", process })),
      "Count the loads of CR3. The shadows are kept, so nothing is refilled.",
    ],
  ]);
  const program = [read("heap"), write("fresh")];
  const scenario = {
    title: "A practice problem",
    schemes: ["shadow"],
    processes,
    program: [...program, ...events.flatMap(([, operations]) => operations)],
  };
  const questions: Question[] = [];
  let done = program.length;
  for (const [label, operations, hint] of events) {
    const [first, end] = [
      await replay(snapshots, scenario, undefined, done + 1),
      await replay(snapshots, scenario, undefined, done + operations.length),
    ];
    questions.push({
      label,
      type: "count",
      answer: end.snapshot.counters.vmExits - first.snapshot.countersBefore.vmExits,
      hint,
      proof: first.grown("vmExits") > 0 ? first.proof("exit") : end.proof(),
    });
    done += operations.length;
  }
  return {
    text: [
      "A guest runs under shadow paging. How many VM exits does each event take?",
      "The policy: the guest’s tables are write-protected, and each store to one exits. A missing shadow entry is filled by an exit, but only when an access needs it. The guest’s own fault first exits, to be injected. Loading CR3 exits, and shadows are kept.",
    ],
    tables: [],
    questions,
  };
};

type Fact = (access: Replayed) => boolean;
const missed: Fact = ({ grown }) => grown("tlbMisses") > 0;
const faulted: Fact = ({ grown }) => grown("guestFaults") > 0;
const walked: Fact = ({ grown }) => grown("references") > 0;
const exited: Fact = ({ grown }) => grown("vmExits") > 0;
const hit: Fact = (access) => !missed(access) && !faulted(access);

const claims: [text: string, scheme: string, given: Fact, then: Fact, hint: string][] = [
  [
    "A page fault follows a TLB miss",
    "native",
    faulted,
    missed,
    "A TLB entry holds the page’s rights too. What if they forbid the access?",
  ],
  [
    "A TLB miss leads to a page fault",
    "native",
    missed,
    faulted,
    "A miss only starts a walk. What the walk finds depends on the table.",
  ],
  [
    "Without a walk cache, a TLB miss reads a page table",
    "native",
    missed,
    walked,
    "With nothing cached, where else could the translation come from?",
  ],
  [
    "A read that hits in the TLB, and may go on, reads a page table",
    "native",
    hit,
    walked,
    "The TLB holds the finished translation.",
  ],
  [
    "Under nested paging, a TLB hit makes a host walk",
    "nested",
    hit,
    walked,
    "A TLB entry leads from the gVA all the way to the hPA.",
  ],
  [
    "Under nested paging, with every page backed, the guest’s page fault exits",
    "nested",
    faulted,
    exited,
    "Hardware walks the guest’s own table, so it knows whose fault it is.",
  ],
  [
    "Under shadow paging, the guest’s page fault exits",
    "shadow",
    faulted,
    exited,
    "Hardware sees only the shadow table. Who can tell whose fault it is?",
  ],
  [
    "Under shadow paging, a TLB miss exits",
    "shadow",
    missed,
    exited,
    "Hardware walks the shadow table by itself, but an entry may be missing there.",
  ],
];

/** One access of every sort that the claims speak of. */
const everySort = [
  read("heap"),
  read("heap"),
  write("fresh"),
  read("0x1000"),
  { op: "protect", address: "heap", size: "4KiB", permissions: "r" },
  read("heap"),
  write("heap"),
  { op: "clear-caches" },
  read("fresh"),
];

export const alwaysOrNever: Maker = async (random, snapshots) => {
  const scenario = {
    title: "A practice problem",
    schemes: ["native", "nested", "shadow"],
    processes,
    program: everySort,
  };
  const questions: Question[] = [];
  for (const [label, scheme, given, then, hint] of random.shuffled(claims).slice(0, 4)) {
    const operations = await Promise.all(everySort.map((_, before) => replay(snapshots, scenario, scheme, before + 1)));
    const cases = operations.filter((operation) => operation.grown("accesses") > 0 && given(operation));
    const exception = cases.find((access) => !then(access));
    const answer = !exception ? "Always" : cases.some(then) ? "Sometimes" : "Never";
    questions.push({
      label,
      type: "choice",
      choices: ["Always", "Sometimes", "Never"],
      answer,
      hint,
      proof: (exception ?? cases[0])?.proof(),
    });
  }
  return { text: ["Is each of these so always, sometimes or never?"], tables: [], questions };
};
