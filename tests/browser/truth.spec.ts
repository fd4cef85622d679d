// What a screen shows is so.
import { readFileSync } from "node:fs";
import { expect, test } from "./fixtures.ts";

const flip = (walk, name) => walk.page.getByRole("button", { name: new RegExp(`^${name}, bit`) }).click();

async function exported(walk, name) {
  const [download] = await Promise.all([walk.page.waitForEvent("download"), walk.button(name).click()]);
  return [download.suggestedFilename(), readFileSync(await download.path(), "utf8")];
}

test("a point of a sweep says what it is, and Back or Lab returns to the sweep unchanged", async ({ walk, page }) => {
  const sweep = page.getByRole("region", { name: "Sweep of tlb[0].entries", exact: true });
  await walk.open("workloads/2-tlb-size");
  await walk.button("Lab").click();
  await page.getByLabel("Values").fill("3072, 48");
  await walk.button("Run the sweep").click();
  await expect(page.getByText("6 runs done")).toBeVisible();
  const before = await exported(walk, "Export JSON");
  for (const back of [() => page.goBack(), () => walk.button("Lab").click()]) {
    await sweep.getByRole("button", { name: "Table" }).click();
    await sweep.getByRole("row", { name: /^3072/ }).getByRole("button").first().click();
    await expect(page.getByText("one point of a sweep, with tlb[0].entries = 3072")).toBeVisible();
    await back();
    await expect(page.getByText("6 runs done")).toBeVisible();
    expect(await exported(walk, "Export JSON")).toEqual(before);
  }
});

test("a sweep of one exit's price names the other", async ({ walk, page }) => {
  await walk.button("Lab").click();
  await walk.choose("Vary", "costs.exit");
  await page.getByLabel("Values").fill("1,500, 25,500");
  await walk.button("Run the sweep").click();
  await expect(page.getByText("The exits of shadow have another price: costs.emulatingExit.")).toBeVisible();
  expect((await exported(walk, "Export CSV"))[1].match(/^costs\.exit,\d+,nested/gm)).toEqual([
    "costs.exit,1500,nested",
    "costs.exit,25500,nested",
  ]);
});

test("a cancelled run is exported as partial, and has no ratios without its first lane", async ({ walk, page }) => {
  const scenario = JSON.parse(readFileSync("scenarios/basics/8-million-reads.json", "utf8"));
  const schemes = [{ scheme: "ecpt", machine: { preset: "xeon-6138" } }, "native"];
  const program = [{ op: "repeat", times: 6, program: scenario.program }];
  const processes = scenario.processes.map((process) => ({
    ...process,
    regions: process.regions.map((region) => ({ ...region, size: "64MiB" })),
  }));
  await walk.openFile("long.json", JSON.stringify({ title: "Long", schemes, processes, program }));
  await expect(walk.title).toHaveText("Long");
  await walk.button("Lab").click();
  await expect(page.getByText("Run 2 of 2")).toBeVisible({ timeout: 60_000 });
  await walk.button("Cancel").click();
  const [name, text] = await exported(walk, "Export CSV");
  expect(name).toBe("long-results-partial.csv");
  expect(text).toMatch(/,status\necpt,ecpt,+not run\nnative,native,\d.*,done\n/);
  await expect(page.getByRole("region", { name: "Counters by scheme" })).not.toContainText("×");
});

test("a row of Compare opens in Walk with the same counts", async ({ walk, page }) => {
  await walk.button("Compare").click();
  await expect(page.locator(".marks")).toHaveCount(3);
  await page.keyboard.press("End");
  await expect(page.locator("[data-settled]")).toHaveAttribute("data-settled", "3");
  const references = await page.locator("[data-figure=references]").first().textContent();
  await walk.button("nested").click();
  await expect(walk.counter("references")).toHaveText(references);
});

test("a changed machine shows its warning, and not the caption of another", async ({ walk, page }) => {
  await walk.open("basics/4-stale-tlb");
  const caption = await page.locator(".caption").textContent();
  await walk.fromMenu("Scheme and machine");
  await page.getByLabel("Guest pages").selectOption("1 GiB");
  await expect(page.locator(".warning")).toContainText("gets smaller ones");
  await page.reload();
  await expect(page.locator(".caption")).toContainText("written for another scheme or machine");
  await walk.button("Show it anyway").click();
  await expect(page.locator(".caption")).toHaveText(caption);
  await expect(page.locator(".warning")).toBeVisible();
});

test("the drawer flags a stop whose operation has gone, and a renamed region keeps its uses", async ({
  walk,
  page,
}) => {
  await walk.edit("Stops");
  await walk.button("Add this step as a stop").click();
  await walk.edit("Processes");
  await page.getByLabel("Region", { exact: true }).first().fill("");
  await page.getByLabel("Region", { exact: true }).first().pressSequentially("data");
  await walk.edit("Program");
  await expect(walk.item("operation 2").getByLabel("Address")).toHaveValue(/^data\+/);
  await walk.button("Remove operation 1").click();
  await expect(walk.drawer.getByRole("status")).toHaveText("Stop 1 cannot be shown. Its operation was removed.");
  await walk.button("Stop 1").click();
  await expect(walk.item("stop 1")).toContainText("Its operation was removed.");
});

test("a typed address and an inspector last no longer than what they are about", async ({ walk, page }) => {
  await (await walk.tryAddress()).fill("0x123");
  await walk.button("Next step").click();
  await expect(page.getByLabel("gVA to access")).toHaveValue("0x7f3a_2c41_5a3c");
  await walk.goTo(7);
  await walk.button("open all 512").click();
  await expect(page.locator(".inspector")).toContainText("L4 table");
  await walk.choose("Scheme", "fpt");
  await expect(walk.stage).toBeVisible();
});

test("→ steps after a scheme is chosen", async ({ walk, page }) => {
  const scheme = page.getByLabel("Scheme", { exact: true });
  await scheme.focus();
  await scheme.selectOption("native");
  await expect(walk.stage).toContainText("Page tables");
  await page.keyboard.press("ArrowRight");
  await expect(walk.place).toContainText("Step 2 of");
  await expect(scheme).toHaveValue("native");
});

test("Space goes on in Present, whichever button was pressed last", async ({ walk, page }) => {
  await walk.fromMenu("Present");
  await expect(page.locator("[data-stop]")).toHaveText(/^1 of/);
  for (const name of ["Next stop", "Next stop", "Previous stop"]) await walk.button(name).click();
  await expect(walk.button("Previous stop")).not.toBeFocused();
  await page.keyboard.press("Space");
  await expect(page.locator("[data-stop]")).toHaveText(/^3 of/);
});

test("a bit flipped behind the walk leads back to its entry, and the fault counts at its own step", async ({
  walk,
  page,
}) => {
  await walk.goTo(20);
  await walk.stage
    .getByRole("button", { name: /guest L3/ })
    .first()
    .click();
  await flip(walk, "P");
  await expect(walk.sentence).toContainText("The guest L3 entry is not present");
  await expect(walk.counter("guestFaults")).toHaveText("0");
  await page.getByRole("button", { name: "Next step" }).click();
  await expect(walk.sentence).toContainText("entry has P = 0, so it is not present. That is a page fault");
  await expect(walk.counter("guestFaults")).toHaveText("1");
});

test("a read through a stale shadow entry says so", async ({ walk, page }) => {
  const { processes } = JSON.parse(readFileSync("scenarios/basics/1-cold-miss.json", "utf8"));
  const read = { op: "read", address: "heap" };
  const program = [read, { op: "poke", address: "heap", present: false }, { op: "clear-caches" }, read];
  await walk.openFile("stale.json", JSON.stringify({ title: "Stale", schemes: ["shadow"], processes, program }));
  await expect(walk.title).toHaveText("Stale");
  await page.keyboard.press("End");
  await expect(walk.sentence).toContainText("completes");
  await expect(page.locator(".caption")).toContainText("The shadow entry is stale");
});

test("a slow link shows no other scenario, and times out; one that names only a screen opens it", async ({
  page,
  site,
}) => {
  await page.route("**/slow.json", () => {});
  await page.clock.install();
  await page.goto(`${site}icon.svg`);
  await Promise.all([page.waitForRequest("**/slow.json"), page.goto(`${site}#v=1&url=slow.json`)]);
  await page.clock.runFor(5000);
  await expect(page.getByRole("status")).toHaveText("Opening the link…");
  await page.clock.runFor(20_000);
  await expect(page.getByRole("alert")).toContainText("waiting for 20 seconds");
  await page.goto(`${site}#v=1&screen=learn`);
  await expect(page.locator("main").getByRole("button", { name: /What is a page table/ })).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
});
