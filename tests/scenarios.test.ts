import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { runScenario } from "../lib/engine/runs.ts";
import { Session } from "../lib/engine/session.ts";
import { examples } from "../lib/scenario/examples.ts";
import { jsonFilesIn, jsonOf, textOf } from "./support/files.ts";

const validate = new Ajv({ strict: false, validateFormats: false }).compile(jsonOf("public/scenario.schema.json"));

const runs = new Map();

function resultsOf(path) {
  if (!runs.has(path)) runs.set(path, runScenario(textOf(path)));
  return runs.get(path);
}

test.each(jsonFilesIn("scenarios"))("%s meets its expectations", async (path) => {
  const { expect: counters = {}, program } = jsonOf(path);
  expect([...Object.values(counters), ...program.flatMap((operation) => operation.expect ?? [])]).not.toEqual([]);
  expect((await resultsOf(path)).flatMap((result) => result.mismatches)).toEqual([]);
});

test.each([...jsonFilesIn("scenarios"), ...jsonFilesIn("tests/cases")])("%s fits the schema", (path) => {
  validate(jsonOf(path));
  expect(validate.errors).toBeNull();
});

test("the schema refuses what the core refuses", () => {
  const good = jsonOf("tests/cases/basics/cold-miss.json");
  const changes = [
    { titel: "x" },
    { schemes: [{ scheme: "nested", sync: "unsync" }] },
    { program: [{ op: "read" }] },
    { program: [{ op: "flush", address: 0 }] },
    { machine: { tlb: [{ entries: "many" }] } },
  ];
  for (const change of changes) expect(validate({ ...good, ...change }), JSON.stringify(change)).toBe(false);
});

test("the page offers every shipped scenario", () => {
  expect(examples.map(({ id }) => `scenarios/${id}.json`).sort()).toEqual(jsonFilesIn("scenarios").sort());
});

test.each(jsonFilesIn("scenarios").filter((path) => /-(wins|loses)\.json$/.test(path)))(
  "%s does as its name says",
  async (path) => {
    const [own, ...others] = (await resultsOf(path)).map((result) => result.counters.cycles);
    expect(own < Math.min(...others) ? "wins" : "loses").toBe(/(wins|loses)\.json/.exec(path)[1]);
  },
);

test("with thresholds from its machine's prices, DSP is ahead of both fixed modes on a program with phases", async () => {
  const results = await resultsOf("scenarios/workloads/1-phases.json");
  const [dsp, ...fixed] = ["dsp", "nested", "shadow"].map(
    (name) => results.find(({ label }) => label === name).counters.cycles,
  );
  expect(dsp).toBeLessThan(Math.min(...fixed));
});

describe("the papers' results", () => {
  const page = textOf("docs/paper-counts.md");
  const cycles = (results) => results.map(({ counters }) => counters.cycles);
  const ratios = (values, digits = 2) => values.map((value) => (value / values[0]).toFixed(digits)).join(", ");
  const overhead = ([dsp, fixed]) =>
    `${((100 * (dsp.counters.cycles - fixed.counters.cycles)) / fixed.counters.cycles).toFixed(2)}%`;
  const meanWalk = ({ breakdowns }) =>
    Object.entries(breakdowns.walkLengths).reduce((sum, [length, walks]) => sum + length * walks, 0) /
    Object.values(breakdowns.walkLengths).reduce((sum, walks) => sum + walks);
  const leafShares = ({ breakdowns: { sites, causes } }) =>
    sites
      .filter(({ level, serves }) => level === 1 && serves === null)
      .map(({ cycles }) => `${Math.round((100 * cycles) / causes.references)}%`)
      .join(" + ");

  const isRising = (values) => values.every((value, index) => index === 0 || value > values[index - 1]);
  const isWithin = (value, low, high) => value >= low && value <= high;

  // Each claim is the paper's own, so no change to the docs can make it pass.
  test.each([
    ["tpt-table-memory", "1 GiB needs 515 twin pages", ([tpt]) => tpt.breakdowns.tableBytes.twin === 515 * 4096],
    [
      "tpt-random-access",
      "TPT-opt is as native, TPT-naive behind it, and EPT last",
      (results) => {
        const [native, opt, naive, shadow, nested] = cycles(results);
        return isWithin(opt / native, 1, 1.05) && isRising([opt, naive, nested]) && shadow < nested;
      },
    ],
    [
      "tpt-spawn",
      "TPT costs more than EPT, and shadow paging several times more",
      (results) => {
        const [nested, opt, , shadow] = cycles(results);
        return nested < opt && shadow > 3 * opt;
      },
    ],
    ["dsp-switch-to-shadow-and-back", "within 1%", (results) => isWithin(Number.parseFloat(overhead(results)), 0, 1)],
    [
      "dsp-switch-to-nested-and-back",
      "0.19% to 7.06%",
      (results) => isWithin(Number.parseFloat(overhead(results)), 0.19, 7.06),
    ],
    [
      "dsp-intervals",
      "longer intervals switch less",
      ([short, ...longer]) => longer.every(({ counters }) => counters.modeSwitches < short.counters.modeSwitches),
    ],
    ["dmt-tea-size", "200 MB for 100 GB", ([dmt]) => dmt.breakdowns.tableBytes.teas === 200 * 2 ** 20],
    [
      "dmt-walk-breakdown",
      "each leaf read is a third of the walk or more",
      ([nested]) =>
        leafShares(nested)
          .match(/\d+/g)
          .filter((share) => share >= 33).length === 2,
    ],
    [
      "dmt-nested-virtualization",
      "the application gains, and by more than its walks do",
      (results) => {
        const [[nested, pvdmt], walks] = [
          cycles(results),
          results.map(({ breakdowns }) => breakdowns.causes.references),
        ];
        return nested / pvdmt > Math.max(1, walks[0] / walks[1]);
      },
    ],
    [
      "agile-overheads",
      "close to native and ahead of both, in 4 to 5 references",
      (results) => {
        const [agile, native, nested, shadow] = cycles(results);
        return agile < 1.04 * native && agile < Math.min(nested, shadow) && isWithin(meanWalk(results[0]), 4, 5);
      },
    ],
    ["hspt-reserved", "1 TB for 256 ASIDs", ([own]) => own.breakdowns.emulation.reservedBytes === 2 ** 40],
    [
      "hspt-prefill",
      "a middling record is best, while signals keep falling",
      (results) => {
        const [none, ...others] = cycles(results);
        const signals = results.map(({ counters }) => -counters.signals);
        return Math.min(...others) < Math.min(none, others.at(-1)) && isRising(signals);
      },
    ],
    ["hspt-order", "private, software MMU, shared with prefill, shared", (results) => isRising(cycles(results))],
    [
      "hspt-windows",
      "more windows gain, until a group of 16 is near private ones",
      (results) => {
        const [two, four, eight, sixteen, , own] = cycles(results);
        return isRising([sixteen, eight, four, two]) && sixteen < 1.1 * own;
      },
    ],
  ])("%s: %s", async (name, _, holds) => {
    expect(holds(await resultsOf(`scenarios/papers/${name}.json`))).toBe(true);
  });

  test.each(
    Object.entries({
      "tpt-table-memory": ([tpt]) => [`${tpt.breakdowns.tableBytes.twin / 4096} pages`],
      "dsp-switch-to-shadow-and-back": (results) => [overhead(results)],
      "dsp-switch-to-nested-and-back": (results) => [overhead(results)],
      "dsp-intervals": (results) => [`${results.map(({ counters }) => counters.modeSwitches).join(", ")} switches`],
      "dmt-tea-size": ([dmt]) => [`${dmt.breakdowns.tableBytes.teas / 2 ** 20} MiB`],
      "dmt-walk-breakdown": ([nested]) => [leafShares(nested)],
      "agile-overheads": (results) => [`${meanWalk(results[0]).toFixed(2)} references`],
      "hspt-reserved": ([own]) => [`${own.breakdowns.emulation.reservedBytes / 2 ** 40} TiB`],
      "hspt-prefill": (results) => [ratios(results.map(({ counters }) => counters.signals))],
      "hspt-order": (results) => [ratios(cycles(results))],
      "hspt-windows": (results) => [ratios(cycles(results))],
    }),
  )("docs/paper-counts.md has the present figures of %s", async (name, figuresOf) => {
    const row = page.split("\n").find((line) => line.includes(`\`${name}\``));
    for (const figure of figuresOf(await resultsOf(`scenarios/papers/${name}.json`)))
      expect(row.split("|")[4]).toContain(figure);
  });

  test("DSP ends each row of Table 1 in the mode that wins it", async () => {
    const [text, session] = [textOf("scenarios/papers/dsp-table-1.json"), new Session()];
    const { overview } = (await session.open({ text })).value;
    for (const [row, { say }] of JSON.parse(text).program.entries()) {
      const { detail } = (await session.seek({ action: (overview.starts[row + 1] ?? overview.actions) - 1, event: 99 }))
        .value;
      expect(say).toContain(`winner is ${detail.shadow ? "SP" : "HAP"}.`);
    }
  });
});
