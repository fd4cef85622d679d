import { expect, test } from "./fixtures.ts";

test("the match, the arithmetic and the read are each a step, and both routes reach one entry", async ({ walk }) => {
  await walk.open("dmt/1-depths");
  await walk.stepTo("One guest register covers");
  await expect(walk.stage).not.toContainText(">> 12 = 0x215");
  await walk.stepTo("The gTEA table puts that entry");
  await expect(walk.stage).toContainText("(0x7f3a_2c61_5a3c − 0x7f3a_2c40_0000) >> 12 = 0x215");
  await expect(walk.counter("references")).toHaveText("0");
  await walk.stepTo("One read of the host TEA");
  await expect(walk.counter("references")).toHaveText("2");
  await expect(walk.stage).toContainText("Both routes reach the entry");

  await walk.choose("Scheme", "plain, two hypervisors");
  await expect(walk.stage).toContainText("Outer DMT registers");
  await walk.stepTo("The read completes");
  await expect(walk.counter("references")).toHaveText("7");
});

test("a person forges a gTEA ID, and the host faults", async ({ walk, page }) => {
  await walk.open("dmt/1-depths");
  await walk.stepTo("The gTEA table puts that entry");
  await walk.button("all bits").click();
  await walk.button("gTEA ID, bit 5, is 0").click();
  await expect(page.getByRole("status")).toContainText("ends in a TEA fault");
  await expect(walk.stage).toContainText("gTEA 32: no such ID");
  await walk.fromMenu("gTEAs");
  await expect(page.getByRole("row", { name: "0: size 0x4000" })).toBeVisible();
});

test("the map shows a merge with its bubble, and the share of misses covered", async ({ walk }) => {
  await walk.open("dmt/2-merge");
  await walk.stepTo("No guest register covers");
  await walk.stepTo("ordinary walker takes over");
  await expect(walk.button(/^Reference \d+/)).toHaveCount(24);
  await walk.skipOperations(1);
  await walk.stepTo("neighbours share one TEA");
  await expect(walk.stage).toContainText("2 regions, 1.5% bubble");
  await walk.stepTo("The write completes");
  await walk.button("Show the map").click();
  await expect(walk.stage).toContainText("50%: 1 by a register");
  await expect(walk.button("no register")).toHaveCount(1);
});

test("a TEA migrates with P clear until the tick, and splits when blocks get small", async ({ walk }) => {
  await walk.open("dmt/4-migration");
  await walk.stepTo("Tables must migrate");
  await expect(walk.stage).toContainText("being emptied");
  await expect(walk.button("register 0, P = 0")).toBeVisible();
  await walk.runTo("tick");
  await walk.stepTo("The migration is over");
  await expect(walk.stage).not.toContainText("being emptied");
  await expect(walk.button(/^register \d$/)).toHaveCount(2);
  await walk.fromMenu("Scheme and machine");
  await walk.choose("Largest block", "4 KiB");
  await expect(walk.stage).toContainText("6 of its 10 TEAs");
});

test("under two hypervisors an exit shows all three tables, and who runs", async ({ walk }) => {
  await walk.open("dmt/9-two-hypervisors");
  await expect(walk.stage).toContainText("folded table: hardware walks this in place of both");
  await walk.stepTo("outer hypervisor write-protects 4 host tables");
  await expect(walk.stage).toContainText("outer L1");
  await walk.skipOperations(3);
  await walk.stepTo("drops the folded L1 entry");
  for (const turn of ["outer: forward", "hypervisor: handle exit", "outer: table write"])
    await expect(walk.button(turn)).toBeVisible();
});

test("a raw dump is refused with the reason, stays open, and DMT offers its example", async ({ walk, page }) => {
  await walk.open("basics/7-textbook-dump");
  await page.getByRole("combobox", { name: "Scheme", exact: true }).selectOption("pvdmt");
  await expect(page.getByRole("alert")).toContainText("needs an OS to place its tables");
  await walk.goTo(3);
  await page.getByRole("combobox", { name: "Scheme", exact: true }).selectOption("pvdmt");
  await walk.button("Open its example").click();
  await expect(walk.stage).toContainText("Guest DMT registers");
});
