// Short memory, several cores and several VMs.
import { drop, expect, test } from "./fixtures.ts";
import { flawsAtEachStep } from "./flaws.ts";

const examples = {
  "pressure/1-policies": 7,
  "pressure/4-thrashing": 17,
  "pressure/5-double-paging": 9,
  "cores/1-shootdown": 2,
  "cores/2-missing-shootdown": 2,
  "vms/1-merge": 7,
  "vms/2-neighbour": 3,
};

test("nothing overlaps or is cut off in the machine's pictures", async ({ keptWalk: walk }) => {
  for (const [example, stride] of Object.entries(examples)) {
    await walk.follow(`example=${example}`);
    expect.soft(await walk.page.evaluate(flawsAtEachStep, { mostSteps: 24, stride }), example).toEqual([]);
  }
});

test("each picture is accessible, and fits a phone", async ({ walk, page }) => {
  await page.setViewportSize({ width: 390, height: 664 });
  for (const keys of [
    "step=11.999&example=pressure/1-policies",
    "step=7.12&example=cores/1-shootdown",
    "step=8.999&example=vms/1-merge",
    "step=12.999&example=vms/4-too-fast",
    "step=12.999&example=vms/3-migration",
  ]) {
    await walk.follow(keys);
    await walk.settled();
    expect.soft(await walk.accessibilityViolations(), keys).toEqual([]);
    expect.soft(await page.evaluate(flawsAtEachStep, { mostSteps: 1, leastType: 11 }), keys).toEqual([]);
  }
});

test("a shootdown is drawn to its last answer, and rewinds", async ({ walk }) => {
  await walk.follow("step=7.1&scheme=nested&example=cores/1-shootdown");
  await walk.stepTo("That was the last answer");
  await expect(walk.counter("ipis")).toHaveText("2");
  await expect(walk.counter("vmExits")).toHaveText("4");
  await walk.goTo(1);
  await expect(walk.counter("ipis")).toHaveText("0");
});

test("a dropped reference string gets frames and a policy", async ({ walk, page }) => {
  await drop(page, { "pages.txt": "1, 2, 3, 4, 1, 2, 5, 1, 2, 3, 4, 5\n" });
  await walk.choose("Frames", "4");
  await walk.choose("Replacement", "FIFO");
  await page.keyboard.press("End");
  await expect(walk.counter("guestFaults")).toHaveText("10");
  await expect(walk.stage).toContainText("FIFO");
});

test("Lab sweeps frames, and shows Belady's anomaly", async ({ walk, page }) => {
  await walk.open("pressure/2-belady");
  await walk.button("Lab").click();
  await expect(page.getByLabel("Vary", { exact: true })).toHaveValue("frames");
  await page.getByLabel("Values").fill("3, 4");
  await walk.button("Run the sweep").click();
  await expect(page.getByRole("region", { name: "Where the ranking flips" })).toContainText(
    /Between 3 and 4, LRU drops below FIFO/,
  );
});
