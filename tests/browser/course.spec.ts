import { readFileSync } from "node:fs";
import { expect, test } from "./fixtures.ts";

const handed = readFileSync("tests/released/1/coursework/handed/answers.json", "utf8");
const lessonOf = (page) => page.getByRole("complementary", { name: "Lesson" });

/** Presses Tab until `target` has the focus. */
async function tabTo(page, target, key = "Tab") {
  await expect(target).toBeVisible();
  for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
    expect(presses, "presses of Tab").toBeLessThan(70);
    await page.keyboard.press(key);
  }
}

async function press(page, target, key) {
  await tabTo(page, target, key);
  await page.keyboard.press("Enter");
}

async function enter(page, field, text, key) {
  await tabTo(page, field, key);
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

test("a newcomer finishes the first lesson by keyboard, and it is remembered", async ({ walk, page }) => {
  const lesson = lessonOf(page);
  await press(page, walk.button(/Start the first lesson/));
  await press(page, lesson.getByRole("button", { name: "virtual address" }));
  await expect(lesson.getByRole("note")).toContainText("What a program uses");
  const choices = { 3: "0x4005", 4: "0x9ea3", 5: "The processor’s hardware", 6: "The OS is called" };
  for (let stop = 2; stop <= 9; stop++) {
    await press(page, walk.button("Go on"));
    await expect(lesson).toContainText(`${stop} of 9`);
    if (!choices[stop]) continue;
    await press(page, walk.button(choices[stop]));
    await expect(lesson.locator("[data-verdict]")).toContainText(stop === 3 ? "The answer is “0x400a”" : "Right.");
  }
  await expect(walk.place).toContainText("Step 21 of");
  await enter(page, page.getByLabel("VA to access"), "0x500");
  await expect(lesson.getByRole("status")).toContainText("Not yet. Guest faults in your operation (0) must be 1.");
  await enter(page, page.getByLabel("VA to access"), "0xe00");
  await expect(lesson.getByRole("status")).toContainText("That does it.");
  await press(page, walk.button("Finish"));
  await expect(page.locator("main").getByRole("button", { name: /What is a page table/ })).toContainText("Finished");
  await page.reload();
  await expect(page.locator("main").getByRole("button", { name: /What is a page table/ })).toContainText("Finished");
  await expect(walk.button(/Tables of tables/)).toContainText("Start here");
});

test("a practice problem is diagnosed, shown and solved by keyboard", async ({ walk, page }) => {
  await press(page, walk.button("Learn"));
  await press(page, walk.button("Practice"));
  await press(page, walk.button("32-bit x86, with flags"));
  // CR3 is 0x7ed000, and the address's first index 0x3c4.
  const root = page.getByLabel("Address of the L2 entry");
  await enter(page, root, "0x7ed3c4");
  await expect(page.getByText("The index counts entries, not bytes.")).toBeVisible();
  await press(page, walk.button("Show me"));
  await expect(page.locator(".step-panel")).toContainText("0x7e_df10");
  await press(page, walk.button("Practice"));
  await expect(root).toHaveValue("0x7ed3c4");
  await enter(page, root, "7EDF10");
  await enter(page, page.getByLabel("Address of the L1 entry"), `${0xae3cb0}`);
  await enter(page, page.getByLabel("Address of the data"), `0b${(0x43a5b9).toString(2)}`);
  await tabTo(page, page.getByLabel("A store to the same address"));
  await page.keyboard.type("It f");
  await press(page, walk.button("Check"));
  await expect(page.getByText("4 of 4 right")).toBeVisible();
});

test("a student opens problems, builds a scenario, and saves answers that outlast a reload", async ({ walk, page }) => {
  await walk.openFile("student-s1.json", JSON.stringify({ ...JSON.parse(handed), answers: [] }));
  await page.getByLabel("Address of the L2 entry").fill("0x1zz");
  await expect(page.getByText("The grader could not read this.")).toBeVisible();
  await walk.button("Build it in Compare").first().click();
  await expect(page.locator(".lanes")).toContainText("shadow");
  await walk.button("Practice").click();
  await walk.button("Use the open scenario").first().click();
  await expect(page).toHaveURL(/screen=practice/);
  await page.reload();
  const [download] = await Promise.all([page.waitForEvent("download"), walk.button("Save answers").click()]);
  const { answers, parts } = JSON.parse(readFileSync(await download.path(), "utf8"));
  expect([answers[0][0], JSON.parse(answers[8][0])]).toEqual(["0x1zz", parts[8].blanks[0].starter]);
});

test("what version 1 stored of lessons and practice opens", async ({ walk, page }) => {
  const stored = JSON.parse(readFileSync("tests/released/1/course-storage.json", "utf8"));
  await page.evaluate((items) => {
    for (const [key, value] of Object.entries(items)) localStorage.setItem(key, JSON.stringify(value));
  }, stored);
  await page.reload();
  await walk.fromMenu("Practise problems");
  await expect(page.getByLabel("With ASIDs")).toHaveValue("MMH");
  await walk.button("Learn").click();
  await walk.button(/Shadow paging.*At stop 3 of 8/).click();
  await expect(lessonOf(page)).toContainText("Is the guest told?");
});

for (const [colorScheme, width] of [
  ["light", 320],
  ["dark", 1280],
]) {
  test(`every screen fits ${width} pixels, and axe finds nothing in the ${colorScheme} theme`, async ({
    walk,
    page,
  }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 720 });
    const check = async (shown) => {
      await expect(shown).toBeVisible();
      expect(await walk.accessibilityViolations()).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    };
    await walk.button("Compare").click();
    await check(page.locator(".lanes"));
    await walk.button("Lab").click();
    await check(page.locator("main.lab"));
    await walk.button("Learn").click();
    await check(page.getByText("Glossary"));
    await walk.button(/Shadow paging The/).click();
    await walk.button("Go on").click();
    await walk.button("All three").click();
    await check(lessonOf(page).locator("[data-verdict]"));
    await walk.button("Practice").click();
    await page.getByLabel("Address of the data").fill("1");
    await walk.button("Check").click();
    await check(page.getByText("0 of 3 right"));
    await walk.openFile("answers.json", handed);
    await check(walk.button("Save answers"));
  });
}
