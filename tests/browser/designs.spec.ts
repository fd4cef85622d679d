import { pathToFileURL } from "node:url";
import { drop, expect, inFreshProfile, test, Walk } from "./fixtures.ts";
import { flawsAtEachStep } from "./flaws.ts";

const scriptOf = (page) => page.getByLabel("The design’s script");

// It keeps every translation, and is never told of a change.
const stale = `const memo = table("Memo", ["page", "offset", "rights"], #{ rows: 64, owner: "host" });
fn on_miss(va) {
  let row = memo.read((va >> 12) & 63);
  if row.page == va >> 12 && allows(row.rights) { return page(va, row.offset, row.rights); }
  let found = walk(va);
  memo.write((va >> 12) & 63, #{ page: va >> 12, offset: found.offset, rights: found.rights });
  found
}`;

test("a design is drawn as it is typed, is checked, and travels in a link", async ({ walk, page, browser }) => {
  await walk.fromMenu("Write your own design");
  await expect(scriptOf(page)).toContainText("walk(va)");
  await walk.button("Check my design").click();
  await expect(walk.drawer).toContainText("ends every access as ordinary paging does", { timeout: 60_000 });

  await scriptOf(page).fill(stale);
  await expect(walk.stage).toContainText("Memo");
  await expect(walk.drawer).not.toContainText("ends every access");
  expect(await walk.accessibilityViolations()).toEqual([]);
  await walk.button("Check my design").click();
  await expect(walk.drawer).toContainText(/It goes wrong in \d operations/, { timeout: 60_000 });
  await expect(scriptOf(page)).toContainText("Memo");
  await expect(walk.stage).toContainText("Memo");

  await walk.settled();
  await expect((await inFreshProfile(browser, page.url())).stage).toContainText("Memo");
  await page.reload();
  await expect(walk.stage).toContainText("Memo");
});

test("the editor completes, marks the line of an error, and survives an endless loop", async ({ walk, page }) => {
  await walk.fromMenu("Write your own design");
  await scriptOf(page).fill("fn on_miss(va) {\n  let a = 1;\n  wlak(va)\n}");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("wlak(va)");
  await scriptOf(page).fill("fn on_miss(va) { loop {} }");
  await expect(walk.drawer).toContainText("steps");
  await scriptOf(page).fill("");
  await scriptOf(page).pressSequentially("fn on_miss(va) { guest_w");
  await expect(page.getByRole("option", { name: /guest_walk/ })).toBeVisible();
  await scriptOf(page).fill('fn on_miss(va) { say("<b>Mine</b>"); walk(va) }');
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  await walk.stepTo("<b>Mine</b>");
});

test("the interpreter is fetched for a script, and not before", async ({ walk, page }) => {
  const fetched = [];
  page.context().on("request", (request) => /assets\/interpreter/.test(request.url()) && fetched.push(request.url()));
  await page.reload();
  await walk.open("tpt/1-tag-checks");
  await walk.settled();
  expect(fetched).toEqual([]);
  await walk.open("designs/2-range-tlb");
  await expect(walk.stage).toContainText("Range TLB");
  expect(fetched).not.toEqual([]);
});

test("a dropped script joins its scenario, and runs on every screen", async ({ walk, page }) => {
  const scenario = {
    schemes: [{ scheme: "script", label: "mine", file: "design.rhai" }, "nested"],
    processes: [{ name: "app", regions: [{ name: "heap", start: "0x400000", size: "64KiB", populate: true }] }],
    program: [{ op: "read", address: "heap" }],
  };
  await drop(page, { "mine.json": JSON.stringify(scenario), "design.rhai": stale });
  await expect(walk.stage).toContainText("Memo");
  await walk.skipOperations(1);
  await expect(walk.counter("references")).toHaveText("26");
  for (const view of ["Tables", "Path", "Memory"]) {
    await walk.button(view).click();
    await expect(walk.stage).toContainText(view === "Memory" ? /Memo\d/ : "Memo · 64 rows");
    await walk.settled();
    expect(await page.evaluate(flawsAtEachStep, { mostSteps: 1 }), view).toEqual([]);
  }
  await walk.button("Compare").click();
  await expect(page.locator("table.lanes tbody tr").first()).toContainText("26");
  await walk.button("Lab").click();
  await expect(page.locator("main svg text", { hasText: "mine" }).first()).toBeVisible();
});

for (const example of ["lessons/01-page-table", "machines/1-tiny-kernel"])
  test(`from ${example}, a design starts in a scenario of its own`, async ({ walk, page }) => {
    await walk.open(example);
    await walk.fromMenu("Write your own design");
    await expect(scriptOf(page)).toContainText("walk(va)");
    await expect(walk.title).toHaveText("A new scenario");
  });

test("the single file runs a script", async ({ page }) => {
  await page.goto(`${pathToFileURL("dist/pagewalk.html")}#v=1&step=1.999&example=designs/5-nested-by-hand`);
  await expect(new Walk(page).counter("references")).toHaveText("24");
});
