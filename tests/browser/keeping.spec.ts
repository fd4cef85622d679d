// Nothing that a person has typed, dropped or chosen is lost.
import { readFileSync } from "node:fs";
import { drop, expect, test } from "./fixtures.ts";

const handed = readFileSync("tests/released/1/coursework/handed/answers.json", "utf8");

async function breakText(walk, text) {
  await walk.edit("JSON");
  await walk.json.press("Control+End");
  await walk.page.keyboard.type(text);
}

test("going to a stop keeps the edits made since an error", async ({ walk, page }) => {
  await walk.goTo(7);
  await walk.edit("Stops");
  await walk.button("Add this step as a stop").click();
  await walk.goTo(1);
  await walk.edit("Program");
  await walk.item("operation 2").getByLabel("Address").fill("nowhere");
  await walk.edit("About");
  await page.getByLabel("Title").fill("Since the error");
  await walk.edit("Stops");
  await walk.button("Go to this stop").last().click();
  await expect(walk.place).toContainText("Step 7 of");
  expect(await walk.savedText()).toMatch(/Since the error.*nowhere/s);
  expect((await walk.drafts())[0].text).toMatch(/Since the error.*nowhere/s);
});

test("a reload just after a key opens that key's text", async ({ walk, page }) => {
  await walk.edit("About");
  await page.getByLabel("Title").fill("");
  await page.getByLabel("Title").pressSequentially("Quick", { delay: 30 });
  await page.reload();
  await expect(walk.title).toContainText("Quick");
  expect(await walk.drafts()).toHaveLength(1);
});

test("an emptied text can go back to its last good version, after a reload too", async ({ walk, page }) => {
  await walk.edit("About");
  await page.getByLabel("Title").fill("Good");
  await walk.edit("JSON");
  await walk.json.press("Control+a");
  await page.keyboard.press("Delete");
  await page.reload();
  await walk.button("Go back to it").click();
  expect(JSON.parse(await walk.savedText()).title).toBe("Good");
  await breakText(walk, "oops");
  await walk.button("Go back to it").click();
  await walk.button("Undo").click();
  await expect(walk.json).toContainText("oops");
});

test("a dropped trace outlasts a reload, is kept with its draft, and hands its lanes to the next", async ({
  walk,
  page,
  site,
}) => {
  await drop(page, { "one.trace": "R 1000\nW 2a000\n" });
  await expect(page.getByText("Read “one.trace”")).toBeVisible();
  await page.reload();
  await expect(walk.sentence).toContainText("gVA 0x1000");

  await walk.button("Compare").click();
  await page.getByLabel("Add a scheme").selectOption("tpt");
  await expect(page.locator(".lanes")).toContainText("tpt");
  await walk.choose("Base", "hexadecimal");
  await expect(page.locator(".lanes tbody th")).toHaveCount(4);
  await drop(page, { "two.trace": " L 5000,8\n" });
  await expect(page.getByText("Read “two.trace”")).toBeVisible();
  await expect(page.locator(".lanes")).toContainText("tpt");

  await page.goto(`${site}icon.svg`);
  await page.goto(site);
  await walk.title.click();
  await walk
    .button(/^one\.trace/)
    .first()
    .click();
  await expect(walk.sentence).toContainText("gVA 0x1000");
});

test("a reload keeps a lesson at another example's stop, and its verdict", async ({ walk, page }) => {
  await page.evaluate(() => localStorage.setItem("pagewalk.lessons.1", '{ "12. Agile paging": { "stop": 7 } }'));
  await page.reload();
  await walk.open("lessons/12-agile");
  await expect(walk.lesson).toContainText("8 of 10");
  await expect(walk.title).not.toContainText("12. Agile");
  await page.reload();
  await expect(walk.lesson).toContainText("8 of 10");

  await walk.open("lessons/01-page-table");
  for (const stop of [2, 3]) {
    await walk.button("Go on").click();
    await expect(walk.lesson).toContainText(`${stop} of 9`);
  }
  await walk.button("0x400a").click();
  await expect(walk.lesson.locator("[data-verdict]")).toHaveText("Right.");
  await page.reload();
  await expect(walk.lesson.locator("[data-verdict]")).toHaveText("Right.");
});

test("Lab keeps its sweep and its form, and Compare its operation and its stages", async ({ walk, page }) => {
  const sweep = page.getByRole("region", { name: "Sweep of tlb[0].entries", exact: true });
  await walk.button("Lab").click();
  await page.getByLabel("Region").fill("3MiB");
  await page.getByLabel("Values").fill("4, 2");
  await walk.button("Run the sweep").click();
  await walk.button("Prices").click();
  await page.getByRole("dialog").getByRole("textbox").first().fill("9");
  await page.keyboard.press("Enter");
  await expect(walk.title).toContainText("(changed)");
  await walk.button("Close").click();
  await expect(sweep).toBeVisible();

  await walk.button("Compare").click();
  await walk.button("Next step").click();
  await walk.button("Two stages").click();
  await walk.choose("Right lane", "shadow");
  await walk.button("Walk").click();
  await page.reload();
  await walk.button("Compare").click();
  await expect(walk.place).toContainText("Operation 2 of");
  await expect(page.getByLabel("Right lane")).toHaveValue("shadow");
  await walk.button("Lab").click();
  await expect(sweep).toBeVisible();
  await expect(page.getByLabel("Region")).toHaveValue("3MiB");
});

test("an answer that the open scenario replaced comes back, and a set opens once and can be removed", async ({
  walk,
  page,
}) => {
  const sets = page
    .getByRole("navigation", { name: "Kinds of problem" })
    .getByRole("button", { name: JSON.parse(handed).title });
  await walk.openFile("answers.json", handed);
  const answer = page.locator(".blank.scenario textarea").first();
  await answer.fill("my own");
  await walk.button("Use the open scenario").first().click();
  await page.reload();
  await walk.button("Bring back the answer before").click();
  await expect(answer).toHaveValue("my own");

  await page.getByLabel("Address of the L2 entry").fill("0x1");
  for (let times = 0; times < 3; times++) await walk.openFile("answers.json", handed);
  await expect(page.getByLabel("Address of the L2 entry")).not.toHaveValue("0x1");
  await walk.button("Remove").click();
  await expect(sets).toHaveCount(2);
  await walk.button(/^Remove it/).click();
  await expect(sets).toHaveCount(1);
  await expect(answer).toHaveValue("my own");
});

test("a problem's number can be retyped, and its answers wait", async ({ walk, page }) => {
  const [number, answer] = [
    page.getByLabel("Problem", { exact: true }).getByRole("spinbutton"),
    page.locator(".blank input").first(),
  ];
  await walk.fromMenu("Practise problems");
  await answer.fill("0x12");
  await number.press("End");
  await number.press("Backspace");
  await number.pressSequentially("27");
  await expect(page.locator("[data-number]")).toHaveAttribute("data-number", "27");
  await number.fill("1");
  await expect(answer).toHaveValue("0x12");
});

test("the dark theme outlasts a reload, and drafts of one name differ", async ({ walk, page }) => {
  await walk.fromMenu("Dark theme");
  await walk.tryAddress();
  await walk.button("Read").click();
  await expect(walk.title).toContainText("(changed)");
  await walk.open("basics/1-cold-miss");
  await walk.button("Write").click();
  await expect(walk.sentence).toContainText("writes");
  await page.reload();
  await walk.fromMenu("Light theme");
  await walk.title.click();
  await expect(page.locator(".draft strong")).toHaveText([/\(2 of 2\)/, /\(1 of 2\)/]);
});
