import { expect, test } from "./fixtures.ts";

test("Xen refuses another guest's frame, and a flipped bit of a cuckoo slot faults", async ({ walk, page }) => {
  await walk.open("rivals/1-xen");
  await walk.skipOperations(2);
  await walk.stepTo("Xen refuses");
  await expect(walk.stage).toContainText("Refused: another’s frame");

  await walk.open("rivals/4-ecpt", "no hypervisor");
  await walk.goTo(3);
  await expect(page.locator(".step-panel")).toContainText("References 1 to 9");
  await walk.button(/^U\b/).click();
  await expect(walk.sentence).toContainText("The page’s entry refuses this access.");
});

test("ASAP's timeline shows the overlap, a flat table opens, and a wrong format is told what works", async ({
  walk,
  page,
}) => {
  await walk.open("rivals/6-asap", "no hypervisor");
  await walk.stepTo("The read completes");
  await expect(walk.stage).toContainText(/408.*800/);

  await walk.open("rivals/2-flat");
  await walk.goTo(3);
  await walk.button(/^open all/).click();
  await expect(page.locator(".listing [aria-current=true]")).toContainText("0x5e54d");

  await walk.open("formats/2-sections");
  await page.getByRole("combobox", { name: "Scheme", exact: true }).selectOption("ecpt");
  await expect(page.getByRole("alert")).toContainText("Use x86-64 on ept");
});

test("Compare gives Table 6", async ({ page, site, walk }) => {
  await page.goto(`${site}#v=1&screen=compare&step=4.1&example=papers/dmt-table-6`);
  await expect(walk.place).toContainText("4 of 4");
  await expect(page.locator("[data-figure='references now']")).toHaveText([
    "1",
    "2",
    "3",
    "1 in a row, of 9",
    "3 in a row, of 99",
    "2",
    "8",
    "4",
    "24",
    "4",
    "24",
  ]);
});
