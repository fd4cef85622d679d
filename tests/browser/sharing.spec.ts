import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, inFreshProfile, test, Walk } from "./fixtures.ts";

const released = (name) => readFileSync(`tests/released/1/${name}`, "utf8");
const linkTo = (text) => `#v=1&scenario=${gzipSync(text).toString("base64url")}`;
const titleOf = (page) => page.locator("button.scenario");
const drafts = (page) =>
  page.evaluate(() =>
    Object.values(localStorage)
      .map((draft) => JSON.parse(draft).title)
      .sort(),
  );

async function retitle(walk, title) {
  await walk.edit("About");
  await walk.page.getByLabel("Title").fill(title);
  await expect(titleOf(walk.page)).toContainText(title);
}

test("the URL follows the page, and Back and reload return to it", async ({ walk, page, browser }) => {
  await walk.open("shadow/2-demand-fault");
  await walk.goTo(5);
  await expect(page).toHaveURL(/#v=1&step=1\.5&example=shadow\/2-demand-fault$/);
  await walk.button("Compare").click();
  await walk.button("Two stages").click();
  await walk.button("Next step").click();
  await expect(page).toHaveURL(/screen=compare&step=1\.2&left=/);
  const other = await inFreshProfile(browser, page.url());
  await expect(other.page.getByLabel("Left stage")).toContainText("Step 2 of");

  await retitle(walk, "Mine");
  await page.goBack();
  await expect(walk.place).toContainText("Step 5 of");
  await expect(titleOf(page)).toContainText("Mine");
  await page.reload();
  await expect(walk.place).toContainText("Step 5 of");
  await expect(titleOf(page)).toContainText("Mine");
  await page.goBack();
  await expect(titleOf(page)).toHaveText("Why 4 reads become 24");
});

test("a reload in mid-edit keeps the broken text, the last good picture, and one draft", async ({ walk, page }) => {
  await retitle(walk, "Half done");
  await walk.edit("JSON");
  await page.getByLabel("The scenario as JSON").press("Control+End");
  await page.keyboard.type("oops");
  await page.reload();
  await expect(titleOf(page)).toContainText("Half done");
  await walk.button("Show the error").click();
  await expect(page.getByLabel("The scenario as JSON")).toContainText("oops");
  expect(await drafts(page)).toEqual(["Half done"]);
});

test("each tab has its own draft, and no link or file overwrites one", async ({ walk, page, context, site }) => {
  await retitle(walk, "First");
  const second = new Walk(await context.newPage());
  await second.page.goto(site);
  await second.fromMenu("Examples and drafts…");
  await second.button(/^First/).click();
  await retitle(second, "Second");
  await expect.poll(() => drafts(page)).toEqual(["First", "Second"]);

  await page.goto(site + linkTo(released("processes.json")));
  await expect(titleOf(page)).toHaveText("Every operation");
  await retitle(walk, "Third");
  await walk.openFile("dump.json", released("dump.json"));
  await expect(titleOf(page)).toHaveText("Every key of a dump");
  expect(await drafts(page)).toEqual(["First", "Second", "Third"]);
});

for (const [cause, script] of [
  ["refuses storage", () => Object.defineProperty(window, "localStorage", { get: () => JSON.parse("denied") })],
  [
    "storage is full",
    () => {
      for (let [size, key] = [2 ** 22, 0]; size >= 1; key++)
        try {
          localStorage.setItem(`filler ${key}`, "x".repeat(size));
        } catch {
          size /= 2;
        }
    },
  ],
]) {
  test(`where the browser ${cause}, the page says so and offers a download`, async ({ walk, page }) => {
    await page.addInitScript(script);
    await page.reload();
    await retitle(walk, "Unkept");
    await expect(page.getByRole("alert")).toContainText(cause);
    const [download] = await Promise.all([page.waitForEvent("download"), walk.button("Download the scenario").click()]);
    expect(JSON.parse(readFileSync(await download.path(), "utf8")).title).toBe("Unkept");
    await walk.title.click();
    await expect(walk.button(/^A stale TLB entry/)).toBeVisible();
  });
}

test("a link can name a hosted scenario, whose trace lies beside it", async ({ walk, page, site }) => {
  const files = {
    "week.json": '{ "title": "Hosted", "program": [{ "op": "trace", "file": "t.txt" }] }',
    "t.txt": " L 1000,8\n S 2000,8\n",
    login: "<!doctype html>",
  };
  await page.route("**/hosted/*", (route) => route.fulfill({ body: files[route.request().url().split("/").at(-1)] }));
  await page.goto(`${site}#v=1&step=1.2.1&url=hosted/week.json`);
  await expect(walk.sentence).toContainText("writes 8 bytes");
  await page.reload();
  await expect(walk.sentence).toContainText("writes 8 bytes");
  await page.goto(`${site}#v=1&url=hosted/login`);
  await expect(page.getByRole("alert")).toContainText("is a web page");
});

test("a long link gets a warning, and a cut one a message", async ({ walk, page, site }) => {
  const program = Array.from({ length: 900 }, (_, index) => ({ op: "read", address: (index * 2654435761) % 2 ** 32 }));
  await walk.openFile("long.json", JSON.stringify({ title: "Long", registers: { guestRoot: 0 }, program }));
  await expect(titleOf(page)).toHaveText("Long");
  await walk.button("Share").click();
  await expect(page.getByRole("dialog")).toContainText("This link is long");
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await page.goto(`${site}icon.svg`);
  await page.goto(link.slice(0, 2000));
  await expect(page.getByRole("alert")).toContainText("cut short");
  await expect(walk.stage).toBeVisible();
});

test("a hostile link runs no script, and leaves the page alive", async ({ walk, page, site }) => {
  const markup = "<img src=x onerror=window.ran=1></script>";
  const regions = [{ name: `r${markup}`, start: 4096, size: "1GiB", populate: true }];
  const scenario = {
    title: markup,
    description: markup,
    schemes: [{ scheme: "nested", label: markup }],
    processes: [{ name: markup, regions }],
  };
  const program = [{ op: "workload", pattern: "random", region: regions[0].name, count: 1e9, say: markup }];
  await page.goto(site + linkTo(JSON.stringify({ ...scenario, program })));
  await expect(page.locator(".caption")).toHaveText(markup);
  for (const part of ["Schemes", "Processes", "Program", "JSON"]) await walk.edit(part);

  await page.goto(`${site}${linkTo(JSON.stringify({ ...scenario, program }))}&step=1.999999999.1`);
  await walk.button(/Stop$/).click();
  for (const [hash, message] of [
    [linkTo(" ".repeat(2 ** 26)), "larger than 1 MiB"],
    ["#v=1&url=javascript:window.ran=1", "not a web address"],
  ]) {
    await page.goto(site + hash);
    await expect(page.getByRole("alert")).toContainText(message);
  }
  expect(await page.evaluate(() => [window.ran, document.images.length])).toEqual([undefined, 0]);
});

test("a draft that version 1 stored opens", async ({ walk, page }) => {
  await page.evaluate((draft) => localStorage.setItem("pagewalk.draft.1-2", draft), released("draft.json"));
  await walk.title.click();
  await walk.button(/^Kept/).click();
  await walk.button("Show the error").click();
  expect(await walk.savedText()).toBe(JSON.parse(released("draft.json")).text);
  await expect(titleOf(page)).toContainText("Kept");
});
