import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test, Walk } from "./fixtures.ts";

const single = pathToFileURL("dist/pagewalk.html").href;

function exported(info, scenario) {
  const path = info.outputPath("talk.html");
  execFileSync(process.execPath, ["build/cli/pagewalk.js", "export", scenario, "--out", path]);
  return path;
}

test("from a local file it is the whole app, fetches nothing, and makes copies of itself", async ({ page }, info) => {
  const requests = [];
  page.on("request", (request) => /^(data|blob):/.test(request.url()) || requests.push(request.url()));
  await page.goto(single);
  const walk = new Walk(page);
  await walk.open("tpt/1-tag-checks");
  await walk.button("Compare").click();
  await expect(page.locator("table.lanes tbody tr").first()).toBeVisible();
  await walk.fromMenu("Embed or export…");
  await expect(page.locator("[data-stop]")).toContainText("1 of");
  const [download] = await Promise.all([page.waitForEvent("download"), walk.button("Download as HTML").click()]);
  expect(requests).toEqual([single]);
  await download.saveAs(info.outputPath("copy.html"));
  await page.goto(pathToFileURL(info.outputPath("copy.html")).href);
  await expect(page.locator(".player svg")).toContainText("tpt");
});

test("in a sandbox, an address can be typed and read", async ({ page, site }) => {
  await page.goto(`${site}deck/`);
  await page.setContent(`<iframe sandbox="allow-scripts" width=1260 height=700 src="${site}pagewalk.html"></iframe>`);
  const walk = new Walk(page.frameLocator("iframe"));
  await (await walk.tryAddress()).fill("heap+0x5000");
  await page.keyboard.press("Enter");
  await expect(walk.sentence).toContainText("0x7f3a_0000_5000");
});

test("an exported page carries its trace into the app", async ({ page }, info) => {
  writeFileSync(info.outputPath("a.trace"), "R 0x1000\nW 0x5000\n");
  const scenario = {
    title: "</script> $& <!--",
    program: [{ op: "trace", file: "a.trace" }],
    stops: [{ iteration: 2, at: "end" }],
  };
  writeFileSync(info.outputPath("s.json"), JSON.stringify(scenario));
  await page.goto(pathToFileURL(exported(info, info.outputPath("s.json"))).href);
  await expect(page).toHaveTitle("</script> $& <!-- · Pagewalk");
  const [app] = await Promise.all([page.context().waitForEvent("page"), page.getByText("Open in Pagewalk").click()]);
  await expect(new Walk(app).counter("tlbMisses")).toHaveText("2");
});

for (const [policy, ending] of [
  ["'unsafe-inline' 'wasm-unsafe-eval'", "Open in Pagewalk"],
  ["'unsafe-inline'", "these stops are recorded"],
])
  test(`an exported page steps under script-src ${policy}`, async ({ page, site }, info) => {
    const body = readFileSync(exported(info, "scenarios/basics/1-cold-miss.json"));
    const headers = { "content-type": "text/html", "content-security-policy": `script-src 'self' ${policy}` };
    await page.route(`${site}talk`, (route) => route.fulfill({ body, headers }));
    await page.goto(`${site}talk`);
    await expect(page.getByRole("navigation")).toContainText(ending);
    await page.keyboard.press("PageDown");
    await expect(page.locator(".player svg")).toContainText("Now the same read in a guest.");
  });
