import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { jsonFilesIn } from "../support/files.ts";
import { expect, test, Walk } from "./fixtures.ts";
import { flawsAtEachStep } from "./flaws.ts";

// Lessons, lectures and the papers' runs show these same pictures.
const firstLanes = jsonFilesIn("scenarios")
  .filter((path) => !/lessons|lectures|papers/.test(path))
  .map((path) => [path.slice("scenarios/".length, -".json".length)]);
const otherLanes = Object.entries({
  "dmt/1-depths": ["no hypervisor", "two hypervisors", "plain, two hypervisors"],
  "rivals/3-fpt": ["no hypervisor"],
  "rivals/4-ecpt": ["no hypervisor"],
  "rivals/6-asap": ["no hypervisor"],
  "emulators/2-guest-faults": ["espt", "soft-mmu"],
  "formats/1-architectures": ["AArch64", "ARMv7", "PAE on EPT"],
}).flatMap(([example, lanes]) => lanes.map((lane) => [example, lane]));

for (const [example, lane] of [...firstLanes, ...otherLanes]) {
  test(`${example}${lane ? ` (${lane})` : ""} fits 1280×720 at each step`, async ({ keptWalk: walk }) => {
    const { page } = walk;
    await walk.follow(`view=path${lane ? `&scheme=${lane}` : ""}&example=${example}`);
    await expect(walk.stage.locator("text").first()).toBeVisible();
    await page.evaluate(() => document.fonts.ready);
    expect(
      await page.evaluate(flawsAtEachStep, {
        mostSteps: /wins|loses|million|workloads|pressure\/[124]|vms\/[34]/.test(example) ? 20 : 300,
      }),
    ).toEqual([]);
  });
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ walk, page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    // An emulator needs a narrow guest, and the schemes from Xen on get x86-64.
    await walk.openFile(
      "narrow.json",
      readFileSync("scenarios/emulators/1-first-touch.json", "utf8").replace("armv7", "sv39"),
    );
    await expect(walk.stage).toContainText("GDVAS");
    const schemes = await page
      .getByLabel("Scheme", { exact: true })
      .locator("option")
      .evaluateAll((options) => options.map((option) => option.value));
    // Every picture is made of the same parts, so one theme is enough for them all.
    for (const scheme of colorScheme === "light" ? schemes : []) {
      if (scheme === "xen-pv") await walk.open("rivals/6-asap");
      await walk.choose("Scheme", scheme);
      await walk.goTo(6);
      expect(await walk.accessibilityViolations(), scheme).toEqual([]);
    }
    await walk.open("dmt/2-merge");
    await walk.button("Show the map").click();
    expect(await walk.accessibilityViolations()).toEqual([]);
    await walk.open("dsp/1-rules");
    await page.keyboard.press("End");
    await expect(walk.stage).toContainText("break-even");
    expect(await walk.accessibilityViolations()).toEqual([]);

    await walk.open("basics/1-cold-miss");
    await walk.goTo(22);
    for (const name of ["open all 512", "all bits", "Tables", "Trees", "Memory", "Try an address"]) {
      await walk.button(name).click();
      await walk.settled();
      expect(await walk.accessibilityViolations(), name).toEqual([]);
    }
    for (const name of [
      "The picture as text",
      "TLB",
      "Registers",
      "All steps",
      "All counters",
      "Prices in cycles",
      "Help",
      "Scheme and machine",
    ]) {
      await walk.fromMenu(name);
      expect(await walk.accessibilityViolations(), name).toEqual([]);
    }
    await walk.openFile("bad.json", "{ nonsense");
    await expect(page.getByRole("alert")).toBeVisible();
    expect(await walk.accessibilityViolations()).toEqual([]);
  });
}

test("the opening example steps within 500 kB gzipped, and the core takes over where it stands", async ({
  page,
  site,
}) => {
  const [files, core, walk] = [new Set(), {}, new Walk(page)];
  core.promise = new Promise((resolve) => Object.assign(core, { resolve }));
  await page.route("**/*.wasm", (route) => core.promise.then(() => route.continue()));
  page.on("requestfinished", (request) => files.add(request.url().slice(site.length) || "index.html"));
  await page.goto(site);
  await walk.stepTo("The TLB keeps the finished translation");
  await expect(walk.counter("references")).toHaveText("24");
  await expect(page.getByRole("region", { name: "TLB" })).toContainText("filled");
  await page.evaluate(() => document.fonts.ready);
  expect([...files].filter((file) => /\.(wasm|woff2)$/.test(file))).toHaveLength(2);
  const bytes = [...files].reduce((sum, file) => sum + gzipSync(readFileSync(`dist/${file}`)).length, 0);
  console.log(`First load: ${bytes} bytes gzipped.`);
  expect(bytes).toBeLessThanOrEqual(500_000);

  await walk.fromMenu("TLB");
  await walk.fromMenu("Registers");
  await walk.tryAddress();
  await walk.button("Read").click();
  core.resolve();
  await expect(page.getByRole("region", { name: "Contents" })).toContainText("gCR3");
  await walk.stepTo("The TLB knows this page");
});

test("no screen is wider than a phone, and Machine opens in view", async ({ walk, page }) => {
  await page.setViewportSize({ width: 375, height: 740 });
  const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  await walk.fromMenu("Scheme and machine");
  await expect(page.getByLabel("Preset")).toBeInViewport();
  for (const [button, shown] of [
    ["Edit", ".drawer"],
    ["Compare", ".lanes"],
    ["Lab", ".chart"],
    ["Papers", ".chart"],
    ["Learn", "main"],
    ["Practice", ".work"],
  ]) {
    await walk.button(button).click();
    await expect(page.locator(shown).first()).toBeVisible();
    expect(await overflow(), button).toBe(0);
  }
});

test("a lesson's picture hides the numbers that it asks for", async ({ walk, page }) => {
  await walk.button("Learn").click();
  await walk.button(/^18\. Cuckoo/).click();
  const answer = walk.stage.getByText("9 at once");
  await walk.button("Go on").click();
  await page.getByLabel("Your prediction").fill("9");
  await expect(answer).toBeAttached();
  await expect(answer).toBeHidden();
  await walk.button("See").click();
  await expect(answer).toBeVisible();
});

test("exits that take turns with their writes are counted, not listed", async ({ walk, page }) => {
  await walk.open("agile/3-wins");
  await walk.button("Compare").click();
  await expect(page.locator(".marks")).toHaveCount(3);
  await page.keyboard.press("End");
  await expect(page.locator(".marks").last().locator("span")).toHaveText([
    "exit: table write × 16",
    "write × 16",
    "exit: invalidate × 16",
    "invalidate × 16",
  ]);
});
