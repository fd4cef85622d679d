import { expect, test } from "vitest";
import { stepsOf } from "../lib/draw/attempt.ts";
import { listSchemes } from "../lib/engine/core.ts";
import { RunSampler } from "../lib/engine/run-sampler.ts";
import { Session } from "../lib/engine/session.ts";
import { varied } from "../lib/scenario/sweep.ts";
import { flipsIn } from "../lib/scenario/sweep-findings.ts";
import { valuesIn } from "../lib/scenario/sweep-values.ts";
import { jsonOf, textOf } from "./support/files.ts";

async function laneAfter(machine, key, value, lane = 0) {
  const text = JSON.stringify({
    ...jsonOf("scenarios/workloads/2-tlb-size.json"),
    machine,
    schemes: ["nested", "dmt"],
    expect: {},
  });
  const { overview } = (await new Session().open({ text })).value;
  return varied(overview, overview.lanes[lane], key, value, listSchemes()).schemes[lane];
}

test("a key is set within what the preset or the default supplies", async () => {
  expect((await laneAfter({}, "machine.tlb.entries", 8)).machine).toEqual({ tlb: [{ entries: 8 }] });
  expect((await laneAfter({ tlb: [{ entries: 4, ways: 4 }] }, "tlb.0.entries", 8)).machine.tlb).toEqual([
    { entries: 8, ways: 8 },
  ]);
  expect(
    (await laneAfter({ preset: "xeon-6138" }, "tlb[2].entries", 768)).machine.tlb.map(({ entries }) => entries),
  ).toEqual([64, 128, 768]);
  await expect(laneAfter({ preset: "xeon-6138" }, "tlb.entries", 8)).rejects.toThrow("names no item");
  await expect(laneAfter({}, "__proto__.x", 8)).rejects.toThrow("is not a key");
});

test("an option goes only to the lanes that have it", async () => {
  expect([await laneAfter({}, "registers", 2, 0), await laneAfter({}, "registers", 2, 1)]).toEqual([
    { scheme: "nested" },
    { scheme: "dmt", registers: 2 },
  ]);
});

test("values are taken as people type them, but for thousands", () => {
  expect(valuesIn(" 4 KiB,2MiB; 16 64 ,")).toEqual(["4KiB", "2MiB", "16", "64"]);
  expect(() => valuesIn("1,000")).toThrow("thousands");
});

test("a flip is found across a tie and across a run that was refused", () => {
  const series = [
    { label: "a", counts: [1, 5, undefined, 9, 9] },
    { label: "b", counts: [5, 5, 5, 5, 5] },
  ];
  expect(flipsIn([..."12345"], series)).toEqual([{ from: "1", to: "4", ahead: "b", behind: "a" }]);
});

test.each(["agile", "tpt", "dmt"])("every bar and cell of a survey of %s leads to such a step", async (lane) => {
  const [input, session] = [{ text: textOf("scenarios/workloads/1-phases.json") }, new Session()];
  const { walksFrom, sitesFrom, breakdowns } = (await new RunSampler().sample(input, lane)).value;
  await session.open(input, lane);
  const found = async (action, wanted) => {
    await session.seek({ action, event: 0 });
    return stepsOf((await session.find(wanted)).value).findLast((step) => step.phase !== "future" && step.reference);
  };
  for (const walk of Object.keys(breakdowns.walkLengths).map(Number))
    expect((await found(walksFrom[walk], { walk })).reference).toBe(walk);
  for (const { site, layer, level, serves } of breakdowns.sites)
    expect(await found(sitesFrom[site], { site })).toMatchObject({
      phase: "current",
      event: layer ? { table: { layer, level }, serves } : { step: "tag-check", serves },
    });
});

test.each([
  ["1,500, 25,500", ["1500", "25500"]],
  ["500, 1,000, 10,000", ["500", "1000", "10000"]],
  ["16,128,256", ["16", "128", "256"]],
  ["16, 128, 256", ["16", "128", "256"]],
])("the values %s are read as meant", (text, values) => {
  expect(valuesIn(text)).toEqual(values);
});

test("values that could be read two ways are refused", () => {
  expect(() => valuesIn("16, 64,128")).toThrow("thousands");
});

test("values in any order give the same flips", () => {
  const series = [
    { label: "a", counts: [1, 3, 1, 3] },
    { label: "b", counts: [2, 2, 2, 2] },
  ];
  expect(flipsIn(["4KiB", "2MiB", "16", "1GiB"], series)).toEqual([
    { from: "4KiB", to: "2MiB", ahead: "b", behind: "a" },
  ]);
});
