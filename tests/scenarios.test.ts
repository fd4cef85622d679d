import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { runScenario } from "../web/engine/runs.ts";
import { Session } from "../web/engine/session.ts";
import { examples } from "../web/walk/examples.ts";
import { jsonFilesIn, jsonOf, textOf } from "./support/files.ts";

const validate = new Ajv({ strict: false, validateFormats: false }).compile(jsonOf("public/scenario.schema.json"));

const runs = new Map();

function resultsOf(path) {
  if (!runs.has(path)) runs.set(path, runScenario(textOf(path)));
  return runs.get(path);
}

describe.each([...jsonFilesIn("scenarios"), ...jsonFilesIn("tests/cases")])("%s", (path) => {
  test("meets its expectations", async () => {
    const { expect: counters = {}, program } = jsonOf(path);
    expect([...Object.values(counters), ...program.flatMap((operation) => operation.expect ?? [])]).not.toEqual([]);
    const results = await resultsOf(path);
    expect(results.flatMap((result) => result.mismatches)).toEqual([]);
  });

  test("fits the schema", () => {
    validate(jsonOf(path));
    expect(validate.errors).toBeNull();
  });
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

describe("the papers' results, as docs/papers.md gives them", () => {
  const page = textOf("docs/papers.md");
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

  test.each(
    Object.entries({
      "tpt-table-memory": ([tpt]) => [`${tpt.breakdowns.tableBytes.twin / 4096} pages`],
      "tpt-random-access": (results) => [ratios(cycles(results))],
      "tpt-spawn": (results) => [ratios(cycles(results))],
      "dsp-switch-to-shadow-and-back": (results) => [overhead(results)],
      "dsp-switch-to-nested-and-back": (results) => [overhead(results)],
      "dsp-intervals": (results) => [`${results.map(({ counters }) => counters.modeSwitches).join(", ")} switches`],
      "dmt-tea-size": ([dmt]) => [`${dmt.breakdowns.tableBytes.teas / 2 ** 20} MiB`],
      "dmt-walk-breakdown": ([nested]) => [leafShares(nested)],
      "dmt-nested-virtualization": (results) => [
        ratios(cycles(results)),
        ratios(results.map(({ breakdowns }) => breakdowns.causes.references)),
      ],
      "agile-overheads": (results) => [ratios(cycles(results)), `${meanWalk(results[0]).toFixed(2)} references`],
      "hspt-reserved": ([own]) => [`${own.breakdowns.emulation.reservedBytes / 2 ** 40} TiB`],
      "hspt-prefill": (results) => [ratios(cycles(results)), ratios(results.map(({ counters }) => counters.signals))],
      "hspt-order": (results) => [ratios(cycles(results))],
      "hspt-windows": (results) => [ratios(cycles(results))],
    }),
  )("%s", async (name, figuresOf) => {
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
