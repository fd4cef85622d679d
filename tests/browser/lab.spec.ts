import { readFileSync } from "node:fs";
import { drop, expect, test } from "./fixtures.ts";

const hashTrace = "tests/vectors/cachegrind/hash.lackey.gz";

const region = (page, name) => page.getByRole("region", { name, exact: true });
const figure = (page, lane, name) =>
  page
    .getByRole("row")
    .filter({ has: page.getByRole("button", { name: lane, exact: true }) })
    .locator(`[data-figure='${name}']`);
const runsDone = (page, count) => expect(page.getByText(`${count} runs done`)).toBeVisible({ timeout: 60_000 });

test("a dropped trace is compared under four schemes, swept, and followed to one access", async ({ walk, page }) => {
  await drop(page, { "hash.gz": readFileSync(hashTrace) });
  await expect(page.getByRole("status")).toContainText(
    "a Valgrind lackey trace: 24,641 accesses; 288,824 fetches left out",
  );
  await walk.button("Compare").click();
  await page.getByLabel("Add a scheme").selectOption("pvdmt");
  await expect(page.locator("[data-figure='references now']")).toHaveText(["24", "4", "5", "2"]);
  await walk.goTo(24_641);
  await expect(page.locator("[data-figure=tlbMisses]")).toHaveText(Array(4).fill("9,139"));

  await walk.button("Lab").click();
  await page.getByLabel("Values").fill("16, 256, 4096");
  await walk.button("Run the sweep").click();
  await runsDone(page, 16);
  await expect(region(page, "Where the ranking flips")).toContainText("Nowhere");
  // The trace touches 2,171 pages, two of them for the first time in one access.
  const downloading = page.waitForEvent("download");
  await walk.button("Export CSV").click();
  expect(readFileSync(await (await downloading).path(), "utf8")).toContain(
    "tlb[0].entries,4096,pvdmt,pvdmt,24641,2170,",
  );

  const sweep = region(page, "Sweep of tlb[0].entries");
  const point = await sweep.locator("circle").nth(2).boundingBox();
  await page.mouse.move(point.x + point.width / 2, point.y + point.height / 2);
  await expect(sweep).toContainText("nested at 4096");
  await page.mouse.down();
  await page.mouse.up();
  await expect(walk.place).toHaveText("Action 24,641 of 24,641");
  await expect(walk.counter("tlbMisses")).toHaveText("2,170");
  await expect(page.getByRole("region", { name: "TLB" })).toContainText("2,171 of 4,096");

  await walk.button("Lab").click();
  await expect(sweep).toBeVisible();
  await region(page, "Where a walk’s cycles go").locator(".pressable", { hasText: "host L1, data" }).click();
  await expect(page.getByLabel("Current step")).toContainText("Reference 24");
});

test("lanes are copied, set up and removed, and two stand side by side", async ({ walk, page }) => {
  await walk.button("Compare").click();
  await walk.button("Set up nested").click();
  await walk.button(/^Copy this lane/).click();
  await expect(page.getByRole("dialog")).toContainText("nested 2");
  await walk.choose("Host pages", "2 MiB");
  await page.getByLabel("Label").fill("<b>huge</b>");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("<b>huge</b>");
  await page.keyboard.press("Escape");
  await expect(figure(page, "<b>huge</b>", "references now")).toHaveText("19");
  await expect(figure(page, "nested", "references now")).toHaveText("24");
  await page.getByLabel("Add a scheme").selectOption("hspt");
  await expect(page.getByRole("alert")).toContainText("at most 39 bits");
  await walk.button("Dismiss").click();
  await walk.button("Remove shadow").click();
  await expect(walk.button("shadow")).toHaveCount(0);

  await walk.button("Two stages").click();
  await walk.choose("Right lane", "native");
  await expect(region(page, "Left stage")).toContainText("Step 1 of");
  for (let step = 0; step < 9; step++) await walk.button("Next step").click();
  await expect(region(page, "Right stage")).toContainText("The read completes");
  await expect(region(page, "Left stage")).toContainText("Step 10 of 28");
  await region(page, "Left stage").getByRole("button", { name: "Open in Walk" }).click();
  await expect(walk.counter("references")).toHaveText(["8"]);
});

test("a sweep says where the ranking flips, and which value was refused", async ({ walk, page }) => {
  await walk.open("workloads/2-tlb-size");
  await walk.button("Lab").click();
  await page.getByLabel("Values").fill("64, 7, 2048");
  await walk.button("Run the sweep").click();
  await runsDone(page, 8);
  await expect(region(page, "Where the ranking flips")).toContainText(
    /At 7: 7 entries do not divide.*Between 64 and 2048, nested drops below shadow/,
  );
});

test("a long run can be cancelled, and the page answers meanwhile", async ({ walk, page }) => {
  await walk.button("Lab").click();
  await page.getByLabel("Accesses", { exact: true }).fill("900,000,000");
  await page.getByLabel("Warm-up").fill("0");
  await walk.button("Generate").click();
  await expect(page.getByRole("progressbar")).toHaveAttribute("title", /Running: .* of 900,000,000/);
  await walk.button("Cancel").click();
  await expect(walk.button("Resume")).toBeVisible();
  await page.getByLabel("Accesses", { exact: true }).fill("1000");
  await walk.button("Generate").click();
  await runsDone(page, 3);
  const rates = region(page, "Rates over time");
  await rates.getByRole("button", { name: "Table" }).click();
  await rates.getByRole("row", { name: /^500 / }).getByRole("button").first().click();
  await expect(walk.place).toHaveText("Action 500 of 1,000");
});

test("pasted text says what it was taken for, which can be corrected; a missing trace can be supplied", async ({
  walk,
  page,
}) => {
  await walk.fromMenu("Paste…");
  await page.getByRole("textbox", { name: /^A scenario/ }).fill("16\n1x7\n");
  await walk.button("Open it").click();
  await expect(page.getByRole("alert")).toContainText("line 2");
  await page.getByRole("textbox", { name: /^A scenario/ }).fill("16\n17\n");
  await walk.button("Open it").click();
  await expect(page.getByRole("status")).toContainText("as byte addresses: 2 accesses");
  await walk.choose("The numbers are", "page numbers");
  await expect(await walk.tryAddress()).toHaveValue("0x10000");
  await walk.choose("Base", "hexadecimal");
  await expect(page.getByLabel("gVA to access")).toHaveValue("0x16000");

  await drop(page, { "two.txt": "0x400810 0x602040 W\n" });
  await expect(page.getByRole("alert")).toContainText("could be the address");
  await page.getByRole("alert").getByLabel("Columns").fill("pc, address, kind");
  await page.keyboard.press("Enter");
  await expect(walk.sentence).toContainText("writes 1 byte to gVA 0x60_2040");

  await drop(page, { "mine.json": JSON.stringify({ program: [{ op: "trace", file: "traces/mine.din" }] }) });
  await expect(page.getByRole("alert")).toContainText("is not at hand");
  await drop(page, { "mine.din": "1 4242\n" });
  await expect(walk.sentence).toContainText("writes 1 byte to VA 0x4242");
});

for (const [example, lanes, colorScheme] of [
  ["workloads/2-tlb-size", 2, "dark"],
  ["workloads/1-phases", 8, "light"],
]) {
  test(`Compare and Lab are legible and accessible with ${lanes} lanes`, async ({ walk, page }) => {
    const flaws = async () => [...(await walk.accessibilityViolations()), ...(await page.evaluate(clashesInCharts))];
    await page.emulateMedia({ colorScheme });
    await walk.open(example);
    await walk.button("Lab").click();
    await runsDone(page, lanes);
    expect(await flaws()).toEqual([]);
    await walk.button("Compare").click();
    const along = region(page, "Cycles along the program: click to jump").getByRole("img");
    await along.click();
    await expect(page.locator("[data-settled]")).toHaveAttribute("data-settled", /^\d{5}$/);
    expect(await flaws()).toEqual([]);
    await walk.button("Two stages").click();
    await expect(walk.stage).toHaveCount(2);
    expect(await flaws()).toEqual([]);
  });
}

/** Runs in the page: lists the text of charts that overlaps other text or leaves its card. */
function clashesInCharts() {
  const texts = [...document.querySelectorAll(".plot text")].map((text) => [
    text.textContent,
    text.getBoundingClientRect(),
    text.closest(".card").getBoundingClientRect(),
  ]);
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
  return texts
    .filter(
      ([words, box, card], index) =>
        words &&
        (box.left < card.left ||
          box.right > card.right ||
          texts.slice(index + 1).some(([, other]) => overlap(box, other))),
    )
    .map(([words]) => words);
}
