import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { expect, test, Walk } from "./fixtures.ts";

const coldMiss = "#v=1&embed=1&example=basics/1-cold-miss";
const stopOf = (where) => where.locator("[data-stop]");

/** A page of the site's own that holds `markup`, and keeps every message. */
async function host(page, site, markup) {
  const body = `<script>heard = []; addEventListener("message", ({ data }) => heard.push(data))</script>${markup}`;
  await page.route(`${site}host`, (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto(`${site}host`);
  return {
    frame: page.frameLocator("iframe").first(),
    say: (message) => page.evaluate((sent) => frames[0].postMessage({ pagewalk: 1, ...sent }, "*"), message),
    hears: (message) =>
      expect
        .poll(() => page.evaluate(() => window.heard))
        .toContainEqual(typeof message === "string" ? message : expect.objectContaining(message)),
  };
}

test("an embed fits a slide, steps by clicker, and opens the app at the same step", async ({ page, site }) => {
  await page.setViewportSize({ width: 960, height: 700 });
  await page.goto(site + coldMiss.replace("&example", "&stop=3&theme=dark&example"));
  await expect(stopOf(page)).toHaveText("3 of 8");
  await page.keyboard.press("PageDown");
  await expect(page.locator("[data-counter=references]")).toHaveText("Table references5");
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(700);
  expect(await new Walk(page).accessibilityViolations()).toEqual([]);
  const [app] = await Promise.all([page.context().waitForEvent("page"), page.getByText("Open in Pagewalk").click()]);
  await expect(new Walk(app).counter("references")).toHaveText("5");
});

test("a swipe steps", async ({ page, site }) => {
  await page.goto(site + coldMiss);
  await expect(stopOf(page)).toHaveText("1 of 8");
  const touch = await page.context().newCDPSession(page);
  for (const [type, ...xs] of [["touchStart", 600], ["touchMove", 500], ["touchMove", 400], ["touchEnd"]])
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x) => ({ x, y: 300 })) });
  await expect(stopOf(page)).toHaveText("2 of 8");
});

for (const [hash, reason] of [
  ["example=basics/1-cold", "cut short"],
  ["panels=stag&example=basics/1-cold-miss", "There is no panel “stag”"],
  ["size=900&scenario=H4sIAAAA", "8 of its scenario’s 900"],
  ["scheme=nosuch&example=basics/1-cold-miss", "nosuch"],
])
  test(`a broken embed says why: ${hash}`, async ({ page, site }) => {
    await page.goto(`${site}#embed=1&${hash}`);
    await expect(page.getByRole("alert")).toContainText(reason);
  });

test("the protocol obeys the host alone, and hands over at the end", async ({ page, site }) => {
  const markup = `<input autofocus><iframe width=960 height=700 src="${site}${coldMiss}"></iframe><iframe></iframe>`;
  const { frame, say, hears } = await host(page, site, markup);
  await hears({ pagewalk: 1, type: "ready", stops: 8 });
  await expect(page.locator("input")).toBeFocused();
  await page.frames()[2].evaluate(() => parent.frames[0].postMessage({ pagewalk: 1, type: "goto", stop: 5 }, "*"));
  await say({ pagewalk: 2, type: "goto", stop: 6 });
  await hears({ type: "error", message: "This release speaks version 1 of the protocol." });
  await say({ type: "goto", stop: 99 });
  await hears({ type: "step", stop: 8 });
  expect(await page.evaluate(() => window.heard.flatMap(({ stop }) => stop ?? []))).toEqual([1, 8]);

  await frame.locator(".slide").click();
  await page.keyboard.press("PageDown");
  await hears({ type: "navigate", direction: "next" });
  await hears('{"method":"next","args":[]}');

  const scenario = {
    ...JSON.parse(readFileSync("scenarios/basics/1-cold-miss.json", "utf8")),
    stops: [{ say: "<b>Mine</b>" }, { at: "exit" }],
  };
  await say({ type: "load", scenario });
  await expect(frame.locator("svg")).toContainText("<b>Mine</b>");
  await say({ type: "goto", stop: 2 });
  await expect(frame.getByRole("alert")).toContainText('Operation 1 has no "exit" under nested.');
});

test("a reveal.js deck goes through the stops, forwards and backwards, also after a click", async ({ page, site }) => {
  await page.goto(`${site}deck/`);
  const [frame, present] = [page.frameLocator("iframe[title='A nested walk']"), page.locator("section.present")];
  const pressTo = async (key, stops) => {
    for (const stop of stops) {
      await page.keyboard.press(key);
      await expect(stopOf(frame)).toHaveText(`${stop} of 8`);
    }
  };
  await expect(present).toContainText("Why 4 reads become 24");
  await pressTo("PageDown", [1, 2, 3]);
  await frame.locator(".slide").click();
  await pressTo("PageDown", [4, 5, 6, 7, 8]);
  await frame.locator(".slide").click();
  await page.keyboard.press("PageDown");
  await expect(present).toContainText("second translation");
  await pressTo("PageUp", [8, 7, 6, 5, 4, 3, 2, 1]);
  await page.keyboard.press("PageUp");
  await expect(present).toContainText("Why 4 reads become 24");
});

test("the deck prints one still for each stop", async ({ page, site }) => {
  await page.goto(`${site}deck/?print-pdf`);
  await expect(page.locator(".pdf-page")).toHaveCount(3 + 8 + 4, { timeout: 30_000 });
  const stills = await page
    .locator(".pdf-page img")
    .evaluateAll((all) => all.map((still) => [still.naturalWidth, still.alt]));
  expect(stills.slice(0, 8)).toEqual(
    JSON.parse(readFileSync("scenarios/basics/1-cold-miss.json", "utf8")).stops.map(({ say }) => [1280, say]),
  );
  expect((await page.pdf({ preferCSSPageSize: true })).toString("latin1").match(/\/Type \/Page\b/g)).toHaveLength(15);
});

test("stops are picked in the page, presented, and embedded by the snippet", async ({ walk, page, site }) => {
  await walk.open("basics/2-huge-pages");
  await walk.edit("Stops");
  for (const [step, caption] of [
    [7, "First & <foremost>"],
    [12, "Second"],
  ]) {
    await walk.goTo(step);
    await walk.button("Add this step as a stop").click();
    await walk.drawer.getByLabel("Caption").last().fill(caption);
  }
  await expect(walk.item("stop 1").getByLabel("At", { exact: true })).toHaveValue("reference 5");
  await walk.item("stop 1").getByText("Go to this stop").click();
  await expect(walk.counter("references")).toHaveText("5");

  await walk.fromMenu("Present");
  await expect(stopOf(page)).toHaveText("1 of 2");
  await page.keyboard.press("Space");
  await expect(page.locator(".player svg")).toContainText("Second");
  await walk.button("Leave").click();

  await walk.fromMenu("Embed or export…");
  await page.getByLabel("counters", { exact: true }).uncheck();
  await expect(page.getByLabel("Snippet", { exact: true })).toHaveValue(/iframe/);
  expect(await walk.accessibilityViolations()).toEqual([]);
  const { frame } = await host(page, site, await page.getByLabel("Snippet", { exact: true }).inputValue());
  await expect(frame.locator("svg")).toContainText("First & <foremost>");
  await expect(frame.locator("[data-counter]")).toHaveCount(0);
});

test("the dialog downloads stills and slides", async ({ walk, page }) => {
  await walk.fromMenu("Embed or export…");
  await expect(stopOf(page)).toHaveText("1 of 8");
  const zipped = async (name) => {
    const [download] = await Promise.all([page.waitForEvent("download"), walk.button(name).click()]);
    return unzipSync(readFileSync(await download.path()));
  };
  const pdf = Buffer.from((await zipped(/^PDF/))["cold-miss.pdf"]).toString("latin1");
  expect(pdf.match(/\/Type \/Page\b/g)).toHaveLength(8);
  const png = Buffer.from((await zipped(/^PNG/))["cold-miss-08.png"]);
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([1920, 1080]);
  expect(Object.keys(await zipped(/^PowerPoint/))).toContain("ppt/notesSlides/notesSlide8.xml");
});
