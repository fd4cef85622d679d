import { expect, test } from "vitest";
import { tableOf } from "../lib/charts/chart.ts";
import { listSchemes } from "../lib/engine/core.ts";
import { RunSampler } from "../lib/engine/run-sampler.ts";
import { chartOf, jobsFor } from "../lib/lab/charts.ts";
import { keyOf, planOf, planSweep } from "../lib/lab/plan.ts";
import { overHeap } from "../lib/lab/programs.ts";
import { warmUpIn } from "../lib/lab/warm-up.ts";
import { chartNames } from "../lib/scenario/view.ts";
import { chartSvg } from "../lib/slides/export/chart-file.tsx";

const sampler = new RunSampler();
const strided = (count) => ({ op: "workload", pattern: "strided", region: "heap", count });
const scenario = {
  schemes: ["native", "nested", { scheme: "shadow", label: "<shadow>" }],
  machine: { steadyState: true },
  ...overHeap("random", "256KiB", { count: 400 }),
  workloads: [
    { name: "misses", program: [strided(64)] },
    { name: "mostly computing", program: [{ ...strided(64), instructions: 479 }] },
  ],
};

async function charted(name, settings = {}, document = scenario) {
  const source = { name: "test", text: JSON.stringify(document) };
  const { value: outline } = await sampler.outline(source);
  const [plan, answers] = [
    { ...planOf(source, outline), sweep: planSweep(source, outline, listSchemes(), settings) },
    new Map(),
  ];
  for (const job of jobsFor(name, plan)) answers.set(keyOf(job), await sampler.sample(job, job.lane));
  return chartOf(name, plan, settings, (job) => answers.get(keyOf(job)));
}

const valuesIn = (chart) =>
  tableOf(chart).rows.map(([, figures]) => figures.map((figure) => figure && Number(figure.value.toFixed(3))));

test("workloads are ratios to the chosen lane, with their geometric mean", async () => {
  // An access takes 1 or 480 cycles, and its walk 120 or 720.
  const [misses, computing] = [121 / 721, 600 / 1200];
  const rounded = (ratio) => [Number(ratio.toFixed(3)), 1, Number(ratio.toFixed(3))];
  expect(valuesIn(await charted("run-time", { base: "nested" }))).toEqual(
    [misses, computing, Math.sqrt(misses * computing)].map(rounded),
  );
  expect(valuesIn(await charted("walk-latency"))).toEqual(Array(3).fill([1, 6, 1]));
});

test("a lane that is refused on one workload keeps its other bars, and has no mean", async () => {
  const large = { name: "large", ...overHeap("random", "32GiB", { count: 1 }) };
  const chart = await charted(
    "run-time",
    {},
    { ...scenario, schemes: ["nested", "ecpt"], workloads: [scenario.workloads[0], large] },
  );
  expect(chart.series.map(({ points }) => points.map(({ x }) => x))).toEqual([[0, 1, 2], [0]]);
});

test("a sweep varies one lane only, and spreads over seeds", async () => {
  const settings = { sweep: "tlb[0].entries", values: "8, 64", only: "Nested", seeds: "3", counter: "tlbMisses" };
  const [native, nested] = (await charted("sweep", settings)).series.map(({ points }) => points);
  expect(native[0]).toMatchObject({ value: native[1].value, spread: native[1].spread });
  expect(nested[0].spread[0]).toBeGreaterThan(native[0].spread[1]);
  expect(nested[0].spread[0]).toBeLessThan(nested[0].spread[1]);
  expect(nested[1].spread[1]).toBeLessThanOrEqual(64);
});

test.each(chartNames)("the chart %s is an SVG that needs no page, in which labels stay text", async (name) => {
  const svg = chartSvg(await charted(name, { sweep: "seed", values: "1, 2", focus: "<shadow>" }));
  expect(svg).not.toMatch(/var\(|NaN|undefined|<shadow>/);
  expect(svg.match(/<(rect|path)/g).length).toBeGreaterThan(2);
});

test("a result is called warm-up when fills or a slow start are most of it, and not otherwise", async () => {
  const remedyFor = async (lane, machine, keys, populate = true) => {
    const document = { machine, ...overHeap("random", "16MiB", { count: 20_000, ...keys }) };
    document.processes[0].regions[0].populate = populate;
    return warmUpIn((await sampler.sample({ text: JSON.stringify(document) }, lane)).value, document)?.remedy;
  };
  expect(await remedyFor("shadow", {}, {})).toBe("steadyState");
  expect(await remedyFor("shadow", { steadyState: true }, {})).toBeUndefined();
  expect(await remedyFor("native", {}, {}, false)).toBe("warmUp");
  expect(await remedyFor("native", {}, { warmUp: 40_000 }, false)).toBeUndefined();
});
