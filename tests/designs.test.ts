import { describe, expect, test } from "vitest";
import { Random } from "../lib/course/random.ts";
import { checkDesign } from "../lib/designs/check.ts";
import { processes, randomProgram } from "../lib/designs/programs.ts";
import { constants, functions, hooks, members } from "../lib/designs/reference.ts";
import { answer } from "../lib/engine/errors.ts";
import { runScenario } from "../lib/engine/runs.ts";
import { Session } from "../lib/engine/session.ts";
import { jsonFilesIn, jsonOf, textOf } from "./support/files.ts";
import { open } from "./support/pictures.ts";

const shipped = jsonFilesIn("scenarios/designs").map((path) => [path, jsonOf(path)]);
const byHand = jsonOf("scenarios/designs/5-nested-by-hand.json").schemes[0];
const manual = textOf("docs/designs.md");
const tutorial = [...manual.matchAll(/```rust\n(.*?)```/gs)].map(([, script]) => script);
const run = (document, options) => runScenario(JSON.stringify(document), options);
const read = (address) => ({ op: "read", address });

function scenarioOf(source, program = [read("heap")], more = {}) {
  return { schemes: [{ scheme: "script", source }], processes, program, ...more };
}

async function cyclesOn({ workloads, expect: _, ...document }, workload, options) {
  const { name, ...own } = workloads[workload];
  return (await run({ ...document, ...own }, options)).map(({ counters }) => counters.cycles);
}

describe.each(shipped)("%s", (_, document) => {
  const lane = { ...document.schemes[0], depth: 1 };

  test.runIf(document.workloads)("wins on its first workload, and loses on its second", async () => {
    const [[winner, ...beaten], [loser, ...rivals]] = [await cyclesOn(document, 0), await cyclesOn(document, 1)];
    expect(winner).toBeLessThan(Math.min(...beaten));
    expect(loser).toBeGreaterThan(Math.min(...rivals));
  });

  const contiguous = { contiguity: "64MiB" };
  const machines = [
    [{ guest: contiguous, host: contiguous, cores: 2 }, 2],
    [{ guest: { ...contiguous, pageSize: "2MiB" }, host: { ...contiguous, pageSize: "2MiB" }, preset: "xeon-6138" }, 1],
    [{ guest: contiguous, host: { ...contiguous, backing: "lazy" }, asids: false }, 1],
    ...(lane.label === "by hand"
      ? []
      : [
          [
            {
              guest: { ...contiguous, format: "sv39", accessedDirty: false },
              host: { ...contiguous, format: "sv39x4" },
            },
            1,
          ],
        ]),
  ];
  test.each(machines)("ends every access as nested paging does on %j", async (machine, cores) => {
    for (const seed of [1n, 2n]) {
      const program = randomProgram(new Random(seed), 60, cores);
      const [own, nested] = await run(
        { schemes: [lane, "nested"], machine: { ...machine, tlb: [{ entries: 2 }] }, processes, program },
        { accesses: true },
      );
      expect(own.accesses).toEqual(nested.accesses);
    }
  });

  test("loses no write to eviction, merging or migration", async () => {
    const pages = [0, 1, 2, 3, 4, 5].map((page) => `fresh+${page * 4096}`);
    const writes = (base) => pages.map((address, page) => ({ op: "write", address, value: base + page }));
    const reads = (base) => pages.map((address, page) => ({ ...read(address), expect: { value: base + page } }));
    const program = [
      ...[...writes(10), { op: "switch", process: "b" }, ...writes(10), { op: "merge" }, ...writes(20)],
      ...[{ op: "migrate", phase: "start" }, ...reads(20), ...writes(30), { op: "migrate", phase: "finish" }],
      ...[...reads(30), { op: "switch", process: "a" }, ...reads(10)],
    ];
    const vms = ["a", "b"].map((name) => ({
      name,
      vm: name,
      regions: [{ name: "fresh", start: "0x2000_0000", size: "64KiB" }],
    }));
    const [{ mismatches, counters }] = await run({
      schemes: [lane],
      machine: { frames: 4, host: { pageSize: "4KiB", contiguity: "64MiB" } },
      processes: vms,
      program,
    });
    expect(mismatches).toEqual([]);
    expect(counters.swapIns).toBeGreaterThan(0);
  });
});

test.each([
  {},
  { guest: { pageSize: "2MiB" } },
  { host: { pageSize: "2MiB" } },
  { host: { backing: "lazy" } },
  { caches: [{ size: "4KiB" }] },
])("nested paging by hand has the built-in counts on %j", async (machine) => {
  const program = [
    ...randomProgram(new Random(7n), 200, 1),
    { op: "workload", pattern: "random", region: "heap", count: 500, writes: 0.3 },
  ];
  const [own, nested] = await run({ schemes: [byHand, "nested"], machine, processes, program });
  expect(own.counters).toEqual(nested.counters);
  expect(own.breakdowns.references).toEqual(nested.breakdowns.references);
});

test("nested paging by hand loses on a machine with walk caches", async () => {
  const [own, nested] = await run({
    schemes: [byHand, "nested"],
    machine: { walkCache: [2, 2, 2] },
    processes,
    program: [read("heap"), read("heap+0x1000")],
  });
  expect([own.counters.references, nested.counters.references]).toEqual([48, 29]);
});

describe("the tutorial", () => {
  const check = (source) => checkDesign({ lane: { scheme: "script", source } });

  test("its first table goes stale, which three operations show", async () => {
    const { counterexample } = await check(tutorial[1]);
    expect(counterexample.operations).toBe(3);
    const [own, nested] = await runScenario(counterexample.text, { accesses: true });
    expect(own.accesses[0]).toEqual(nested.accesses[0]);
    expect(own.accesses[1]).not.toEqual(nested.accesses[1]);
  });

  test("its mended one passes", async () => {
    expect(await check(tutorial[2])).toEqual({ programs: 48 });
  });

  test("its chart is as it says", async () => {
    const [document, find] = [JSON.parse(/```json\n(.*?)```/s.exec(manual)[1]), () => new Blob([tutorial[2]])];
    const [random, churn] = [await cyclesOn(document, 0, { find }), await cyclesOn(document, 1, { find })];
    expect(random[1]).toBeLessThan(random[0] / 5);
    expect(churn[1]).toBeGreaterThan(churn[0]);
  });

  test("the manual has all that the editor offers", () => {
    const names = [...hooks, ...functions, ...constants, ...members].map(([name]) => name);
    expect(names.filter((name) => !new RegExp(`\`${name}[(\`]`).test(manual))).toEqual([]);
  });
});

const inMiss = (body, top = "") => `${top}\nfn on_miss(va) {\n${body}\n}`;
const table = 'const t = table("t", ["a"], #{ rows: 4 });';

test.each([
  [inMiss("let = 1;"), 3, /name of a variable|Expecting/i],
  [inMiss("wlak(va)"), 3, /no function wlak/],
  [inMiss("walk(va).frame"), 3, /no field "frame"/],
  [inMiss("loop {}"), 2, /too many steps/],
  [inMiss("try { fault(); } catch {} walk(va)"), 3, /try/],
  [inMiss("walk(va)", "loop {}"), 1, /too many steps/],
  [inMiss("walk(va)", "fn on_map(range) { loop {} }"), 1, /too many steps/],
  [inMiss('let text = "x"; loop { text += text; }'), 2, /more memory/],
  [inMiss("let list = []; list.pad(1 << 30, 0);"), 2, /more memory/],
  [inMiss("let list = [1]; loop { list = [list, list]; }"), 2, /more memory/],
  [inMiss("on_miss(va)"), 2, /too deeply/],
  [inMiss("loop { walk(va); }"), 3, /more than 127 references/],
  [inMiss('eval("1")'), 3, /eval/],
  [inMiss('import "x" as y;'), 3, /import/],
  [inMiss("timestamp()"), 3, /no function timestamp/],
  [inMiss("count += 1; walk(va)", "let count = 0;"), 3, /cannot change/],
  [inMiss("t.read(4)", table), 3, /has 4 rows, so there is no row 4/],
  [inMiss("t.write(0, #{ b: 1 })", table), 3, /"a" is missing/],
  [inMiss("read(-1)"), 3, /no physical address/],
  [inMiss("42"), 2, /returned no page/],
  [inMiss("page(va, 1, ALL)"), 2, /returned no page/],
  [inMiss("walk(va)", "fn on_unmpa(range) {}"), 1, /never calls on_unmpa.*on_unmap/s],
  [inMiss("walk(va)", "fn on_map(range) { walk(0); }"), 1, /Only hardware/],
  [inMiss("walk(va)", 'const t = table("t", ["a"], #{ row: 4 });'), 1, /Unknown key "row".*"rows"/s],
  [inMiss("walk(va)", 'const t = table("t", ["a"], #{ rows: 1 << 40 });'), 1, /number of rows cannot be/],
  ["", 1, /does not say what happens on a TLB miss/],
])("%j is refused at line %i", async (source, line, words) => {
  const text = JSON.stringify(scenarioOf(source.split("\n")), null, 1);
  const { diagnostic } = await answer(() => runScenario(text));
  expect(`${diagnostic.message} ${diagnostic.hint}`).toMatch(words);
  expect(diagnostic).toMatchObject({ scriptLine: line, path: "schemes[0].source", line: 5 + line });
});

test("a script copied from a web page may have no-break spaces", async () => {
  const [{ counters }] = await run(scenarioOf("fn\u00a0on_miss(va) {\r\n\u00a0 walk(va) }"));
  expect(counters.references).toBe(24);
});

test("an error in a file names that file", async () => {
  const document = { ...scenarioOf(), schemes: [{ scheme: "script", file: "mine.rhai" }] };
  const { diagnostic } = await answer(() =>
    run(document, { find: () => new Blob(["\uFEFFfn on_miss(va) {\r\n  oops\r\n}"]) }),
  );
  expect(diagnostic).toMatchObject({ file: "mine.rhai", line: 2, message: "Nothing is called oops." });
});

test("reads in a list are parallel, a guest's row takes a host walk, and a guest's write to the host's takes an exit", async () => {
  const source = inMiss(
    "g.read(0); h.read([0, 1, 2]); walk(va)",
    'const g = table("g", ["a"], #{ rows: 1 }); const h = table("h", ["a"], #{ rows: 4, owner: "host" }); fn on_unmap(range) { h.write(0, #{ a: 1 }); h.write(1, #{ a: 1 }); }',
  );
  const [{ counters }] = await run(scenarioOf(source, [read("heap"), { op: "unmap", address: "heap", size: "4KiB" }]));
  expect(counters).toMatchObject({
    references: 5 + 3 + 24,
    sequentialReferences: 5 + 1 + 24,
    vmExits: 1,
    tableWrites: 3,
  });
});

test("a design's state rewinds", async () => {
  const { session, snapshot: start } = await open("designs/3-coalescing-tlb");
  const filled = (await session.seek({ action: 1, event: 0 })).value;
  expect(filled.detail).not.toEqual(start.detail);
  expect((await session.seek({ action: 0, event: 0 })).value.detail).toEqual(start.detail);
});

test.each(["1-direct-segments", "3-coalescing-tlb", "4-hashed-page-table"])(
  "a flipped offset of %s misleads the next miss",
  async (name) => {
    const { expect: _, ...document } = jsonOf(`scenarios/designs/${name}.json`);
    const [session, first] = [new Session(), document.program[0]];
    const base = { ...document, machine: { ...document.machine, tlb: "off" } };
    await session.open({ text: JSON.stringify({ ...base, program: [first, first] }) }, undefined, {
      action: 1,
      event: 0,
    });
    const listing = session.list("script").at(name.includes("hashed") ? 1 : 0);
    const { word } = listing.rows.find(({ cells, word }) => cells[1] === "offset" && BigInt(word.value) !== 0n);
    const [{ accesses }] = await run(
      { ...base, program: [first, { op: "poke", ...word.poke, flip: 12 }, first] },
      { accesses: true, first: true },
    );
    expect([-4096n, 4096n]).toContain(BigInt(accesses[1].physical) - BigInt(accesses[0].physical));
  },
);
