import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import Papa from "papaparse";
import { drop, expect, inFreshProfile, test } from "./fixtures.ts";

const roster = "id,name\ns1001,Student Alpha\ns1002,Student Beta\ns1003,Student Gamma\n";
const rowsOf = (bytes) => Papa.parse(strFromU8(bytes), { header: true, skipEmptyLines: true }).data;
const rowFor = (page, name) => page.getByRole("row").filter({ has: page.getByRole("button", { name }) });

async function saved(walk, button) {
  const [download] = await Promise.all([walk.page.waitForEvent("download"), walk.button(button).click()]);
  return readFileSync(await download.path());
}

/** A question about the open step, a built-in kind with a parameter, and prose. */
async function handOut(walk) {
  const { page } = walk;
  await walk.goTo(7);
  await walk.fromMenu("Ask about this");
  await page.getByLabel("Add a problem").selectOption("replacement");
  await page.getByLabel("frames").selectOption("4");
  await page.getByLabel("Add a problem").selectOption("model-limits");
  await expect(page.getByRole("region", { name: "Preview" }).getByRole("heading", { level: 3 })).toHaveCount(3);
  await walk.button("Hand out").click();
  await page.getByLabel("Paste your roster").fill(roster);
  return saved(walk, "Save the handouts and the key");
}

/** The student's file with the key's answers, and one sentence for the prose. */
function answered(files, id) {
  const paper = JSON.parse(strFromU8(files[`problems/student-${id}.json`]));
  const key = rowsOf(files["key/answers.csv"]).filter((row) => row.id === id);
  const answersTo = (part) => key.filter((row) => Number(row.part) === part).map(({ answer }) => answer);
  return JSON.stringify({ ...paper, answers: [answersTo(1), answersTo(2), ["<i>Devices</i> are left out."]] });
}

test("a set is built, handed out and marked, as the command marks it", async ({ walk, page }, info) => {
  const files = unzipSync(await handOut(walk));
  expect(await walk.accessibilityViolations()).toEqual([]);
  const submissions = zipSync({
    "Student Alpha_1_assignsubmission_file_/a.json": strToU8(answered(files, "s1001")),
    "Student Beta_2_assignsubmission_file_/a.json": strToU8(answered(files, "s1001")),
  });
  await drop(page, { "submissions.zip": submissions });
  await expect(rowFor(page, "Alpha")).toContainText("graded20 so far");
  await expect(rowFor(page, "Beta")).toContainText("check");
  await expect(rowFor(page, "Gamma")).toContainText("missing");

  const path = (name, contents) => {
    writeFileSync(info.outputPath(name), contents);
    return info.outputPath(name);
  };
  const inputs = [path("set.json", files["key/set.json"]), path("in.zip", submissions)];
  const options = ["--roster", path("class.csv", roster), "--out", info.outputPath("marks")];
  execFileSync(process.execPath, ["build/cli/pagewalk.js", "grade", ...inputs, ...options], { stdio: "pipe" });
  expect(rowsOf(unzipSync(await saved(walk, "Save the marks"))["marks.csv"])).toEqual(
    rowsOf(readFileSync(info.outputPath("marks/marks.csv"))),
  );

  await expect(page.locator("blockquote")).toHaveText("<i>Devices</i> are left out.");
  await page.getByLabel("Points, of 10").fill("7");
  await page.reload();
  await expect(rowFor(page, "Alpha")).toContainText("graded27");
  expect(await walk.accessibilityViolations()).toEqual([]);
});

test("the saved zip opens elsewhere, and files of one name are both marked", async ({ walk, site, browser }) => {
  const zip = await handOut(walk);
  const other = await inFreshProfile(browser, `${site}#v=1&screen=teach`);
  await expect(other.button("Start a set")).toBeVisible();
  await drop(other.page, { "homework-1.zip": zip });
  await expect(other.page.getByRole("region", { name: "Preview" })).toContainText("Student Alpha");
  for (const id of ["s1001", "s1003"]) {
    await drop(other.page, { "answers.json": answered(unzipSync(zip), id) });
    await expect(rowFor(other.page, id)).toContainText("graded20 so far");
  }
  await expect(rowFor(other.page, "s1001")).toContainText("graded20 so far");

  await other.button("Build").click();
  await other.button("Remove part 2").click();
  await other.button("Open the set as it was handed out").click();
  await expect(other.page.getByRole("region", { name: "Preview" }).getByRole("heading", { level: 3 })).toHaveCount(3);
});

test("every stage fits a small phone, with all the screens in the header", async ({ walk, page }) => {
  await walk.goTo(7);
  await walk.button("Learn").click();
  await page.setViewportSize({ width: 320, height: 640 });
  await walk.button("Teach").click();
  await walk.button("Start from the sample").click();
  await page.getByLabel("Add a problem").selectOption("own");
  await expect(page.getByLabel("Heading")).toBeVisible();
  for (const stage of ["Build", "Hand out", "Mark"]) {
    await walk.button(stage).click();
    await walk.settled();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), stage).toBe(320);
    expect(await walk.accessibilityViolations(), stage).toEqual([]);
  }
});
