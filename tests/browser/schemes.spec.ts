import { expect, test } from "./fixtures.ts";

/** Presses Next until the sentence says `text`. */
async function stepTo(walk, text) {
  while (!(await walk.sentence.textContent()).includes(text)) {
    await expect(walk.button("Next step"), `no step says "${text}"`).toHaveAttribute("aria-disabled", "false");
    const before = await walk.place.textContent();
    const sentence = await walk.sentence.textContent();
    await walk.button("Next step").click();
    await expect(async () =>
      expect([await walk.place.textContent(), await walk.sentence.textContent()]).not.toEqual([before, sentence]),
    ).toPass({ intervals: [10] });
  }
}

async function toOperation(walk, operations) {
  for (let press = 0; press < operations; press++) await walk.page.keyboard.press("]");
}

test("agile: the switch point moves as the guest writes, and comes back", async ({ walk, page }) => {
  await walk.open("agile/1-switch-point");
  const nestedTables = walk.button(/table in nested mode/);
  await toOperation(walk, 1);
  await expect(walk.stage).toContainText("mean 4.0");
  await expect(nestedTables).toHaveCount(0);
  await stepTo(walk, "2 trapped writes");
  await expect(nestedTables).toHaveCount(1);
  await stepTo(walk, "has its switch bit set");
  await expect(walk.button("S, bit 9, is 1")).toBeVisible();
  await expect(walk.button(/^Reference \d+/)).toHaveCount(8);

  await toOperation(walk, 3);
  await expect(nestedTables).toHaveCount(5);
  await expect(walk.button(/^Reference \d+/)).toHaveCount(12);
  await page.keyboard.press("End");
  await expect(nestedTables).toHaveCount(0);
  await expect(walk.stage).toContainText("mean 7.2");
});

test("agile: its options come from its description, and a bad one says what would work", async ({ walk, page }) => {
  await walk.open("agile/2-every-level");
  await toOperation(walk, 3);
  await walk.button("Machine").click();
  await walk.choose("Nested levels", "3");
  await expect(walk.button(/^Reference \d+/)).toHaveCount(16);
  await page.getByLabel("Nested levels").selectOption("6");
  await expect(page.getByRole("alert")).toContainText("Use 0 to 4.");
});

test("DSP: a tick goes through the rules, and an edited threshold changes the decision", async ({ walk, page }) => {
  await walk.open("dsp/1-rules");
  await walk.button("tick").click();
  await stepTo(walk, "Rule 3 finds hardly any misses or faults");
  await walk.button("tick").click();
  await stepTo(walk, "Rule 1 finds many misses and few faults");
  await stepTo(walk, "now runs under shadow paging");
  await expect(walk.stage).toContainText("3 shadow");
  await toOperation(walk, 1);
  await expect(walk.stage).toContainText("hypervisor");
  await walk.button("Show the policy").click();
  await expect(walk.stage).toContainText("break-even by the prices: 4e-4");

  await walk.button("Machine").click();
  await page.getByLabel("Misses, upper").fill("30");
  await page.keyboard.press("Enter");
  await expect(walk.stage).toContainText("misses > 30");
  await expect(walk.stage).toContainText("rule 6");
  await walk.button("Samples").click();
  await expect(page.getByRole("row", { name: "2 nested 2000 40 0 0 6" })).toBeVisible();
});

test("TPT: a twin entry pointed at another VM's frame ends in a TPT fault", async ({ walk, page }) => {
  await walk.open("tpt/1-tag-checks");
  await stepTo(walk, "The twin L1 entry is a leaf");
  await walk.button("all bits").click();
  await walk.button(/^frame, bit 12,/).click();
  await expect(page.getByRole("status")).toContainText("ends in a TPT fault");
  await stepTo(walk, "is tagged VM 3, but this is VM 7");
  await expect(walk.stage).toContainText("3 is not 7");

  // Giving that frame to this VM lets the same access through.
  await walk.button("all bits").click();
  await walk.button("VM, bit 2, is 0").click();
  await expect(walk.sentence).toContainText("The access may go on");
});

test("TPT: a register can be poked, and the hardware then picks the other table", async ({ walk }) => {
  await walk.open("tpt/1-tag-checks");
  await walk.goTo(3);
  await walk.button("Registers").click();
  await walk.button("TPT-tag").click();
  for (const bit of [0, 1, 2]) await walk.button(`value, bit ${bit}, is 1`).click();
  await expect(walk.sentence).toContainText("which turns TPT off");
  await walk.button(/Back to the walk/).click();
  await expect(walk.button(/^Reference \d+/)).toHaveCount(24);
});

test("TPT: a forced reclaim shows its five steps, with nested walks in between", async ({ walk, page }) => {
  await walk.open("tpt/3-reclaim");
  for (const step of [1, 2, 3]) await stepTo(walk, `Step ${step} of 5`);
  await walk.button("Address map").click();
  await expect(page.getByRole("row", { name: /none/ })).toHaveCount(1);
  await stepTo(walk, "takes the nested walk");
  await page.keyboard.press("t");
  for (const step of [4, 5]) await stepTo(walk, `Step ${step} of 5`);
});
