// The Papers screen, and Lab for a paper of one's own.
import { readFileSync } from "node:fs";
import { expect, inFreshProfile, test } from "./fixtures.ts";

const region = (page, name) => page.getByRole("region", { name });

test("a figure runs in the page, and its bar opens in Lab and Walk", async ({ walk, page }) => {
  await walk.button("Papers").click();
  const figure = region(page, /^TPT, Figure 7/);
  await expect(figure).toContainText("Pagewalk, as recorded");
  expect(await walk.accessibilityViolations()).toEqual([]);
  const recorded = await figure.locator(".pressable title").allTextContents();
  await walk.button("Run TPT, Figure 7").click();
  await expect(figure).toContainText("Pagewalk, run here");
  await expect(figure.locator(".pressable title")).toHaveText(recorded);

  await figure.locator(".pressable").last().locator("rect").last().click();
  await expect(region(page, "Run time by workload")).toContainText("÷ that of EPT");
  await walk.button("Walk").click();
  await expect(page.getByLabel("Scheme", { exact: true })).toHaveValue("shadow");
  await page.goBack();
  await page.goBack();
  await expect(figure).toContainText("Pagewalk, run here");
});

test("an experiment is built in Lab, travels in its link, and goes into a file and an embed", async ({
  walk,
  page,
  browser,
}) => {
  await walk.button("Lab").click();
  await page.getByLabel("Region").fill("1MiB");
  await page.getByLabel("Accesses", { exact: true }).fill("2,000");
  await page.getByLabel("Warm-up").fill("0");
  await walk.button("Generate").click();
  await expect(walk.title).toContainText("Uniform reads, 1MiB");
  await page.getByLabel("Region").fill("32KiB");
  await walk.button("Add").click();
  await walk.choose("Base of run time", "native");
  await walk.choose("Lanes to vary", "nested");
  await walk.choose("Seeds", "3");
  await page.getByLabel("Values").fill("8, 64");
  await walk.button("Run the sweep").click();
  await expect(page).toHaveURL(/only=nested&seeds=3/);
  await expect(page.getByText("27 runs done")).toBeVisible();

  const other = await inFreshProfile(browser, page.url());
  await expect(region(other.page, "Sweep of tlb[0].entries, under nested alone")).toContainText("range of 3 seeds");
  await expect(region(other.page, "Run time by workload")).toContainText(/÷ that of native.*geo\. mean/);

  const chart = region(page, "Run time by workload");
  for (const [format, start] of Object.entries({ SVG: "<svg", PDF: "%PDF", PNG: "\x89PNG" })) {
    await chart.getByRole("button", { name: "Export" }).click();
    const [download] = await Promise.all([page.waitForEvent("download"), walk.button(`As ${format}`).click()]);
    expect(readFileSync(await download.path(), "latin1").slice(0, 4)).toBe(start);
  }
  await chart.getByRole("button", { name: "Export" }).click();
  await walk.button("In an embed").click();
  const [, link] = /src="([^"]+)"/.exec(await page.getByLabel("Snippet").inputValue());
  await other.page.goto(link.replaceAll("&amp;", "&"));
  await expect(other.page.locator(".chart-embed .plot")).toContainText(/÷ that of native.*geo\. mean.*1\.00/);
  await other.page.context().close();
});

test("Lab says when a result is mostly warm-up, and takes that out", async ({ walk, page }) => {
  const regions = [{ name: "heap", start: "0x40000000", size: "16MiB", populate: true }];
  const program = [{ op: "workload", pattern: "random", region: "heap", count: 5000 }];
  await walk.openFile(
    "cold.json",
    JSON.stringify({ schemes: ["hspt", "native", "shadow"], processes: [{ name: "app", regions }], program }),
  );
  // The first lane is refused, and the others open all the same.
  await expect(page.getByRole("alert")).toContainText("at most 39 bits");
  await walk.button("Dismiss").click();
  await walk.button("Lab").click();
  await expect(page.getByText("Under shadow, this result is mostly warm-up")).toBeVisible();
  await walk.button("Start in a steady state").click();
  await expect(region(page, "Counters by scheme").locator(".plot")).toContainText(/native.*(60\dK)shadow.*\1/);
  await expect(page.getByText("mostly warm-up")).toHaveCount(0);
});
