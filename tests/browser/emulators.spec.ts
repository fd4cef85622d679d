import { expect, test } from "./fixtures.ts";

test("a first touch is an addition, a signal, the handler's walk, an mmap and the host's walk", async ({ walk }) => {
  await walk.open("emulators/1-first-touch");
  await walk.stepTo("adds the base of the window");
  await expect(walk.stage).toContainText("0x1000_4a61_5a3c unmapped");
  await walk.stepTo("sends SIGSEGV");
  await expect(walk.counter("signals")).toHaveText("1");
  await expect(walk.stage).not.toContainText("Two mappings");
  await walk.stepTo("The handler mmaps");
  await expect(walk.stage).toContainText(/Two mappings offile page 0x/);
  await expect(walk.counter("references")).toHaveText("1");
  await walk.stepTo("The read completes");
  await expect(walk.button(/^Reference \d: host/)).toHaveCount(4);
  await walk.stepTo("The TLB knows this page");
  await expect(walk.button("skipped by the TLB")).toBeVisible();
});

test("the software TLB fills entry by entry, and a flipped bit in it costs a miss", async ({ walk, page }) => {
  await walk.open("emulators/1-first-touch", "soft-mmu");
  await walk.stepTo("Entry 0x15 now maps");
  await expect(walk.stage).toContainText("0x4a615 →");
  await walk.stepTo("The read completes");
  await walk.fromMenu("Software TLB");
  await page
    .getByRole("row", { name: /^21: gVA/ })
    .getByRole("button")
    .first()
    .click();
  await walk.button("V, bit 0, is 1").click();
  await page.keyboard.press("Escape");
  await walk.stepTo("cannot serve this access");
  await expect(walk.stage).toContainText("Software TLB misses2");
  await expect(await walk.tryAddress()).toHaveValue("0x4a61_5b00");
});

test("Figure 8's eviction, prefill and ESPT's swap each show", async ({ walk }) => {
  await walk.open("emulators/4-eviction");
  await walk.skipOperations(5);
  await expect(walk.stage).toContainText("GDVAS 1 · ASID 51 page, next out");
  await walk.stepTo("ASID 9 takes window 1 from ASID 5");
  await walk.stepTo("PROT_NONE");
  await expect(walk.stage).toContainText("GDVAS 1 · ASID 90 pages");

  await walk.open("emulators/5-prefill");
  await walk.skipOperations(4);
  await walk.stepTo("the 3 recorded pages");
  await expect(walk.stage).toContainText("Entries prefilled3");

  await walk.open("emulators/3-organizations", "espt");
  await walk.skipOperations(1);
  await walk.stepTo("swaps in an empty embedded table");
  await expect(walk.stage).toContainText("1 page, parked");
});

test("a guest that is too wide is told why, and offered one that fits", async ({ walk, page }) => {
  await page.getByRole("combobox", { name: "Scheme", exact: true }).selectOption("soft-mmu");
  await expect(page.getByRole("alert")).toContainText("at most 39 bits");
  await walk.button("Open its example").click();
  await expect(walk.stage).toContainText("Software TLB");
});

test("each architecture names its own bits and fault codes", async ({ walk, page }) => {
  await walk.open("formats/3-aarch64-dump");
  await walk.stepTo("is a leaf");
  await walk.button("AP2, bit 7, is 0").click();
  await walk.stepTo("That is a page fault");
  await expect(page.getByLabel("Current step")).toContainText("Syndrome (ESR)0x9200_004f");

  await walk.open("formats/1-architectures", "PAE on EPT");
  await walk.stepTo("is in a register");
  await expect(walk.counter("references")).toHaveText("0");
  await expect(walk.button(/^Reference \d+/)).toHaveCount(14);
});
