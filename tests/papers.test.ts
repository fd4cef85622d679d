import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { RunSampler } from "../lib/engine/run-sampler.ts";
import { jobsOf, modelledBy, rowIn } from "../lib/lab/papers/figure.ts";
import { figures, markdownOf, recorded } from "../lib/lab/papers/figures.ts";
import { jsonOf, textOf } from "./support/files.ts";

const modelled = (paper, figure) =>
  recorded.filter((row) => row.paper === paper && row.figure === figure).map((row) => row.modelled);
const isRising = (values) => values.every((value, index) => index === 0 || value > values[index - 1]);

test("every ratio has a recorded result, and the manual has them all", async () => {
  expect(figures.flatMap((figure) => figure.ratios.map((ratio) => rowIn(recorded, figure, ratio)))).toEqual(recorded);
  const [opening] = textOf("docs/papers.md").split(/(?<=\n## Results\n\n)/);
  await expect(opening + markdownOf(figures, recorded)).toMatchFileSnapshot("../docs/papers.md");
});

// All of them take a minute or two, so `npm run papers` makes the others.
test("the command still gives what was recorded, for one figure of each kind of run", () => {
  const only = ["tpt 6", "tpt 7", "dsp", "hspt 10"].flatMap((name) => ["--only", name]);
  const { stdout } = spawnSync(process.execPath, [jsonOf("package.json").bin.pagewalk, "papers", "--json", ...only]);
  const rows = JSON.parse(stdout).figures;
  expect(rows).toHaveLength(10);
  expect(recorded).toEqual(expect.arrayContaining(rows));
});

test("every scenario of every figure is sound", async () => {
  for (const scenario of new Set(figures.flatMap(({ ratios }) => ratios.map((ratio) => ratio.scenario))))
    expect(
      (await new RunSampler().outline({ text: JSON.stringify(scenario) })).diagnostic,
      scenario.title,
    ).toBeUndefined();
});

test("a ratio is the geometric mean over its workloads, and waits for all of them", () => {
  const figure = figures.find(({ figure }) => figure === "Figure 15");
  const [walks, programs] = figure.ratios;
  const run = (cycles) => ({
    value: { counters: { cycles, tlbMisses: 10 }, breakdowns: { causes: { references: 50 } } },
  });
  const answerFor = ({ lane, text }) => run(lane === "nested" && text.includes("redis") ? 12800 : 100);
  expect([modelledBy(programs, answerFor), modelledBy(walks, answerFor)]).toEqual([2, 1]);
  expect(modelledBy(programs, (job) => (job.text.includes("gups") ? undefined : answerFor(job)))).toBeUndefined();
  expect(jobsOf(figure)).toHaveLength(2 * 7 * 3);
});

test("the schemes come in the papers' order, where the manual says so", () => {
  const [dmtWalks, dmtPrograms, pvdmtWalks, pvdmtPrograms] = modelled("DMT", "Figure 15");
  const [optimized, naive, , ept] = modelled("TPT", "Figure 6");
  for (const rising of [
    [1, dmtWalks, pvdmtWalks],
    [1, dmtPrograms, pvdmtPrograms],
    [1, Math.min(...modelled("DMT", "Figure 14"), ...modelled("DMT", "Table 5"))],
    [optimized, naive, ept],
    [1, ...modelled("TPT", "Figure 7")],
    [1, modelled("Agile", "Figure 5")[0]],
    [1, ...modelled("HSPT", "Figure 9").toReversed()],
  ])
    expect(rising).toSatisfy(isRising);
});
