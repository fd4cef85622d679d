// Tables and Memory, and the frame around all three views.
import { readFileSync } from "node:fs";
import { expect, inFreshProfile, test } from "./fixtures.ts";
import { flawsAtEachStep } from "./flaws.ts";

const controlsInSight = (page) =>
  page
    .locator("button, select, input, a[href], summary")
    .evaluateAll(
      (all) =>
        all.filter((control) => control.checkVisibility() && control.getBoundingClientRect().top < innerHeight).length,
    );

test("a first screen has at most 20 controls, in every view", async ({ walk, page }) => {
  for (const offer of [/^Start the first lesson/, /^See the five papers/, /^Open a file/])
    await expect(walk.button(offer)).toBeVisible();
  for (const view of ["Path", "Tables", "Memory"]) {
    await walk.button(view).click();
    await walk.settled();
    expect(await controlsInSight(page), view).toBeLessThanOrEqual(20);
  }
  await expect(page.locator("[data-counter]")).toHaveCount(3);
});

test("the gallery has pictures, topics and a search", async ({ walk, page }) => {
  await walk.button(/^See the five papers/).click();
  await expect(page.locator("[data-example-card]")).toHaveCount(5);
  await expect(page.locator('[data-example-card="tpt/1-tag-checks"] svg')).toContainText("Frame tags");
  await page.getByLabel("Search").fill("xv6");
  await walk.button(/^xv6/).click();
  await expect(walk.stage).toContainText(/satp.*guard page.*trampoline/);
  await expect(page.locator("main")).not.toContainText(/CR3|Guest faults|VM exits|L3/);
});

test("a page is walked to, a frame names its mappers, and an entry flips", async ({ walk, page, browser }) => {
  await walk.follow("step=2.999&example=os/6-fork");
  await walk
    .button(/^gPA .*shared × 2/)
    .first()
    .click();
  const mappers = page.getByRole("region", { name: "Mapped by" }).getByRole("button");
  await expect(mappers).toHaveText([/^parent: (\w+)/, /^child: /]);
  await expect(page).toHaveURL(/open=gPA:0x/);
  const other = await inFreshProfile(browser, page.url());
  await expect(other.page.getByRole("region", { name: "Mapped by" })).toContainText("child");
  await other.page.context().close();

  await walk.button(/^gVA child, stack/).click();
  await expect(walk.sentence).toContainText("reads 1 byte from gVA 0x7ffd_8a21_3000");
  await expect(walk.stage).toContainText("child, running");

  await walk.button("Tables").click();
  await walk.button(/^guest L1 entry 19:/).click();
  await walk.button("P, bit 0, is 1").click();
  await expect(walk.button(/^guest L1 entry 19: absent/)).toBeVisible();
  await page.keyboard.press("Control+z");
  await expect(walk.button(/^guest L1 entry 19: 0x/)).toBeVisible();
});

test("both views work by keyboard, and have a text equivalent", async ({ walk, page }) => {
  await walk.follow("example=os/4-host-takes-frames");
  await walk.settled();
  for (const [key, shown] of [
    ["-", "heap+0x200000"],
    ["-", "127 TiB unmapped"],
    ["+", "heap+0x200000"],
    ["+", "heap+0x15000"],
    ["+", "+0xa00"],
    ["2", "Host tables"],
  ]) {
    await page.keyboard.press(key);
    await expect(walk.stage).toContainText(shown);
    await walk.settled();
  }
  await walk.button(/^guest L2 entry 354/).focus();
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel);
  while (!/^Open the table under guest L2 entry 355/.test(await focused())) await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(walk.stage).toContainText("heap+0x200000");
  await walk.fromMenu("The picture as text");
  await expect(page.getByRole("row", { name: /heap\+0x15000 on the path/ })).toBeVisible();
});

test("a copy moves out of its original, and goes back with the timeline", async ({ walk, page }) => {
  await walk.follow("scheme=native&step=3.1&example=os/2-copy-on-write");
  await walk.stepTo("gives this process its own copy");
  await page.emulateMedia({ reducedMotion: "no-preference" });
  const heights = page.evaluate(async () => {
    const seen = new Set();
    for (const end = performance.now() + 1500; performance.now() < end; await new Promise(requestAnimationFrame))
      seen.add(document.querySelector('[aria-label*="the copy"] rect')?.getAttribute("y"));
    return seen.size;
  });
  await page.keyboard.press("ArrowRight");
  expect(await heights).toBeGreaterThan(3);
  await page.keyboard.press("ArrowLeft");
  await expect(walk.stage).not.toContainText("the copy");
});

test("a view is in Compare, in stops, in embeds and in a video", async ({ walk, page, site }) => {
  await walk.follow("step=4.999&example=os/6-fork");
  await walk.button("Compare").click();
  await walk.button("Two stages").click();
  await walk.button("Tables").click();
  await expect(walk.stage).toHaveText([/Host tables/, /Page tables/]);
  await walk.button("Walk").click();
  await walk.edit("Stops");
  await walk.button("Add this step as a stop").click();
  await walk.button("Memory").click();
  await walk.button("Add this step as a stop").click();
  await walk.fromMenu("Embed or export…");
  await expect(page.locator(".player svg")).toContainText("Host tables");
  const [download] = await Promise.all([page.waitForEvent("download"), walk.button("Video").click()]);
  expect(readFileSync(await download.path()).toString("latin1", 0, 64)).toMatch(/ftyp|webm/);
  await page.goto(`${site}#v=1&embed=1&view=memory&zoom=regions&example=os/1-demand-paging`);
  await expect(page.locator(".player svg")).toContainText("unmapped");
});

test("another architecture is chosen under Machine, and brings its own words", async ({ walk }) => {
  await walk.fromMenu("Scheme and machine");
  await walk.choose("Guest format", "sv39");
  await expect(walk.stage).toContainText("level 0 index");
  await walk.button("Tables").click();
  await expect(walk.stage).toContainText(/vsatp.*hgatp/);
  await walk.choose("Guest format", "armv7");
  await expect(walk.stage).toContainText(/TTBR0.*VTTBR/);
});

const varied = [
  "os/6-fork",
  "os/4-host-takes-frames",
  "basics/5-five-levels",
  "agile/1-switch-point",
  "tpt/3-reclaim",
  "dmt/9-two-hypervisors",
  "emulators/4-eviction",
  "rivals/4-ecpt",
  "formats/4-xv6",
];

for (const view of ["tables", "memory"])
  test(`nothing overlaps or is cut off in ${view}`, async ({ keptWalk: walk }) => {
    for (const example of varied) {
      await walk.follow(`view=${view}&example=${example}`);
      expect.soft(await walk.page.evaluate(flawsAtEachStep, { mostSteps: 10, stride: 9 }), example).toEqual([]);
    }
  });

test("on a phone the sentence, the current node and Next are in sight, in type of 11 px", async ({ walk, page }) => {
  await page.setViewportSize({ width: 390, height: 664 });
  for (const example of ["basics/1-cold-miss", ...varied.slice(2)]) {
    await walk.follow(`view=path&example=${example}`);
    expect.soft(await page.evaluate(flawsAtEachStep, { mostSteps: 12, leastType: 11 }), example).toEqual([]);
    await expect(walk.sentence).toBeInViewport({ ratio: 1 });
    await expect(walk.button("Next step")).toBeInViewport({ ratio: 1 });
    await expect(walk.stage).toBeInViewport({ ratio: 1 });
    expect((await walk.stage.getAttribute("viewBox")).split(" ")[2]).toBe(
      String(Math.floor((await walk.stage.boundingBox()).width)),
    );
  }
});
