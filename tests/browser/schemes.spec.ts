import { expect, test } from "./fixtures.ts";

test("agile: the switch point moves as the guest writes, and comes back", async ({ walk, page }) => {
  await walk.open("agile/1-switch-point");
  const nestedTables = walk.button(/table in nested mode/);
  await walk.skipOperations(1);
  await expect(walk.stage).toContainText("mean 4.0");
  await expect(nestedTables).toHaveCount(0);
  await walk.stepTo("2 trapped writes");
  await expect(nestedTables).toHaveCount(1);
  await walk.stepTo("has its switch bit set");
  await expect(walk.button("S, bit 9, is 1")).toBeVisible();
  await expect(walk.button(/^Reference \d+/)).toHaveCount(8);

  await walk.skipOperations(3);
  await expect(nestedTables).toHaveCount(5);
  await expect(walk.button(/^Reference \d+/)).toHaveCount(12);
  await page.keyboard.press("End");
  await expect(nestedTables).toHaveCount(0);
  await expect(walk.stage).toContainText("mean 7.2");
});

test("agile: its options come from its description, and a bad one says what would work", async ({ walk, page }) => {
  await walk.open("agile/2-every-level");
  await walk.skipOperations(3);
  await walk.fromMenu("Scheme and machine");
  await walk.choose("Nested levels", "3");
  await expect(walk.button(/^Reference \d+/)).toHaveCount(16);
  await page.getByLabel("Nested levels").selectOption("6");
  await expect(page.getByRole("alert")).toContainText("Use 0 to 4.");
});

test("DSP: a tick goes through the rules, and an edited threshold changes the decision", async ({ walk, page }) => {
  await walk.open("dsp/1-rules");
  await walk.runTo("tick");
  await walk.stepTo("Rule 3 finds hardly any misses or faults");
  await walk.runTo("tick");
  await walk.stepTo("Rule 1 finds many misses and few faults");
  await walk.stepTo("now runs under shadow paging");
  await expect(walk.stage).toContainText("3 shadow");
  await walk.skipOperations(1);
  await expect(walk.stage).toContainText("hypervisor");
  await walk.button("Show the policy").click();
  await expect(walk.stage).toContainText("break-even by the prices: 4e-4");

  await walk.fromMenu("Scheme and machine");
  await page.getByLabel("Misses, upper").fill("30");
  await page.keyboard.press("Enter");
  await expect(walk.stage).toContainText("misses > 30");
  await expect(walk.stage).toContainText("rule 6");
  await walk.fromMenu("Samples");
  await expect(page.getByRole("row", { name: "2 nested 2000 40 0 0 6" })).toBeVisible();
});

test("TPT: a twin entry pointed at another VM's frame ends in a TPT fault", async ({ walk, page }) => {
  await walk.open("tpt/1-tag-checks");
  await walk.stepTo("The twin L1 entry is a leaf");
  await walk.button("all bits").click();
  await walk.button(/^frame, bit 12,/).click();
  await expect(page.getByRole("status")).toContainText("ends in a TPT fault");
  await walk.stepTo("is tagged VM 3, but this is VM 7");
  await expect(walk.stage).toContainText("3 is not 7");

  // Giving that frame to this VM lets the same access through.
  await walk.button("all bits").click();
  await walk.button("VM, bit 2, is 0").click();
  await expect(walk.sentence).toContainText("The access may go on");
});

test("TPT: a register can be poked, and the hardware then picks the other table", async ({ walk }) => {
  await walk.open("tpt/1-tag-checks");
  await walk.goTo(3);
  await walk.fromMenu("Registers");
  await walk.button("TPT-tag").click();
  for (const bit of [0, 1, 2]) await walk.button(`value, bit ${bit}, is 1`).click();
  await expect(walk.sentence).toContainText("which turns TPT off");
  await walk.button(/Back to the walk/).click();
  await expect(walk.button(/^Reference \d+/)).toHaveCount(24);
});

test("TPT: a forced reclaim shows its five steps, with nested walks in between", async ({ walk, page }) => {
  await walk.open("tpt/3-reclaim");
  for (const step of [1, 2, 3]) await walk.stepTo(`Step ${step} of 5`);
  await walk.fromMenu("Address map");
  await expect(page.getByRole("row", { name: /none/ })).toHaveCount(1);
  await walk.stepTo("takes the nested walk");
  await page.keyboard.press("t");
  for (const step of [4, 5]) await walk.stepTo(`Step ${step} of 5`);
});
