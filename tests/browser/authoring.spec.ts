import { readFileSync } from "node:fs";
import { expect, inFreshProfile, test } from "./fixtures.ts";

const commented = `// Week 3
{
  "schemes": ["nested"],
  "processes": [{ "name": "app", "regions": [{ "name": "heap", "start": 0x40_0000, "size": "8MiB", "populate": true }] }],
  "program": [
    // The cold one.
    { "op": "read", "address": "heap" }, // 24 here
  ],
}`;

test("an instructor changes an example by its forms, and the link opens at the same step elsewhere", async ({
  walk,
  page,
  browser,
}) => {
  await walk.edit("Machine");
  await walk.item("Guest paging").getByLabel("Format").selectOption("sv39");
  await walk.button("Move the regions to fit").click();
  await walk.item("TLB level 1").getByLabel("Entries").fill("4");

  await walk.edit("Processes");
  await walk.button("Add a process").click();
  await walk.item("process 2").getByLabel("Process", { exact: true }).fill("editor");

  await walk.edit("Program");
  await walk.button("Add an operation").click();
  await walk.item("operation 4").getByLabel("Operation", { exact: true }).selectOption("switch");
  await expect(walk.sentence).toContainText("switches to the process “editor”");
  await walk.button("Add an operation").click();
  await walk.item("operation 5").getByLabel("Address").fill("heap+0x2010");
  await walk.item("operation 5").getByLabel("Caption").pressSequentially("Its own <b>tables</b>, 19 reads.");
  await walk.stepTo("completes");
  await expect(walk.counter("references")).toHaveText(String(3 * 19));
  const [place, sentence] = [await walk.place.textContent(), await walk.sentence.textContent()];

  await walk.button("Share").click();
  const student = await inFreshProfile(browser, await page.getByLabel("Link", { exact: true }).inputValue());
  await expect(student.place).toHaveText(place);
  await expect(student.sentence).toHaveText(sentence);
  await expect(student.page.locator(".caption")).toHaveText("Its own <b>tables</b>, 19 reads.");
  await expect(student.page.getByRole("region", { name: "TLB" })).toContainText("3 of 4 in use");
});

test("forms, text and stage edit one document, keep its comments and share undo", async ({ walk, page }) => {
  await walk.openFile("week-3.json", commented);
  await expect(await walk.tryAddress()).toHaveValue("0x40_0000");
  await walk.button("Write").click();
  await walk.button("More").click();
  await walk.button("Flush the TLB").click();
  await walk.edit("Program");
  await walk.item("operation 1").getByLabel("Caption").pressSequentially("Look");
  await walk.edit("JSON");
  const editor = page.getByLabel("The scenario as JSON");
  await editor.press("Control+End");
  await editor.pressSequentially(" // end");
  const text = await walk.savedText();
  expect(text).toContain(
    '// The cold one.\n    { "op": "read", "address": "heap", "say": "Look" }, // 24 here\n    { "op": "write"',
  );
  expect(text).toMatch(/^\/\/ Week 3.*"flush".*\/\/ end$/s);

  for (const gone of ["// end", "Look", "flush", "write"]) {
    await expect(editor).toContainText(gone);
    await editor.press("Control+z");
    await expect(editor).not.toContainText(gone);
  }
  await editor.press("Control+Shift+z");
  await expect(editor).toContainText("write");

  await walk.edit("About");
  await walk.button("Write the present results").click();
  await expect(walk.drawer).toContainText("references\u00a048");
  expect(await walk.savedText()).toMatch(/"expect": \{\s+"nested": \{\s+"accesses": 2,/);
});

test("the editor completes, explains and marks errors, and the picture waits for good text", async ({ walk, page }) => {
  await walk.goTo(9);
  const sentence = await walk.sentence.textContent();
  await walk.edit("JSON");
  await page.locator(".cm-line", { hasText: '"version"' }).click();
  await page.keyboard.press("End");
  await page.keyboard.type('\n"mach');
  await page.getByRole("listbox").getByRole("option", { name: "machine" }).click();
  await page.keyboard.type('{ "guest": { "pageSise": "2MiB" } },');
  await expect(walk.drawer.getByRole("status")).toContainText('Did you mean "pageSize"?');
  await expect(page.locator(".cm-lintRange-error").first()).toContainText("pageSise");
  await expect(walk.sentence).toHaveText(sentence);
  await walk.tryAddress();
  await walk.button("Read").click();
  await expect(page.getByRole("alert")).toContainText("Mend it");

  await walk.edit("Machine");
  await walk.edit("JSON");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Shift+End");
  await page.keyboard.type('"pageSize": "2MiB" } },');
  // Two walks of 19 references and 4 other steps, and a hit of 3: the host's small pages make the third read miss.
  await expect(walk.place).toHaveText("Step 9 of 49");
  await page.locator(".cm-line span", { hasText: '"pageSize"' }).hover();
  await expect(page.locator(".hover-help")).toContainText("huge sizes");
});

test("a refused file can be mended in the page", async ({ walk, page }) => {
  await walk.openFile("typo.json", commented.replace('"heap" }', '"haep" }'));
  await walk.button("Edit it").click();
  await walk.edit("Program");
  await expect(page.getByLabel("Address")).toHaveAttribute("aria-invalid", "true");
  await page.getByLabel("Address").fill("heap+8");
  await expect(walk.sentence).toContainText("0x40_0008");
});

test("the worksheet leaves the TLB as the textbook says, and its forms make another", async ({ walk, page }) => {
  await walk.title.click();
  await page.getByLabel("Search").fill("pager WORKSHEET");
  await page.getByRole("dialog").getByRole("button", { name: /TLB/ }).click();
  await expect(page.locator(".caption")).toContainText("Page 7");
  await page.keyboard.press("End");
  await walk.fromMenu("TLB");
  for (const [number, frame] of ["6c", "49", "1d", "2e"])
    await expect(page.getByRole("row", { name: `0x${number}000` })).toContainText(`0x${frame}000`);

  await walk.edit("Memory");
  await page.getByLabel("Pages in the TLB").fill("4, 11, 7, 0");
  await page.getByLabel("Memory", { exact: true }).fill("00001000: 0082 83  ...");
  await expect(walk.counter("guestFaults")).toHaveText("1");

  await walk.edit("Machine");
  await walk.item("Guest paging").getByLabel("Index bits").fill("20");
  await walk.item("TLB level 1").getByLabel("Entries").fill("128");
  await walk.item("TLB level 1").getByLabel("Ways").fill("4");
  await expect(page.locator(".inspector .chips")).toContainText(/tag · 15 bits.*set · 5 bits/);
});

test("a scenario is saved with its trace", async ({ walk, page }) => {
  const files = { "run.json": '{ "program": [{ "op": "trace", "file": "data/run.txt" }] }', "run.txt": " L 1000,8\n" };
  await page
    .locator("input[type=file]")
    .setInputFiles(
      Object.entries(files).map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) })),
    );
  await expect(walk.sentence).toContainText("0x1000");
  const saved = {};
  page.on("download", async (download) => {
    saved[download.suggestedFilename()] = readFileSync(await download.path(), "utf8");
  });
  await walk.fromMenu("Save");
  await expect.poll(() => saved).toEqual(files);
});

test("axe finds nothing in the drawer or the dialogs", async ({ walk, page }) => {
  await walk.fromMenu("New");
  await expect(walk.drawer).toBeVisible();
  for (const part of ["About", "Machine", "Schemes", "Processes", "Program", "JSON"]) {
    await walk.edit(part);
    await expect(walk.drawer.locator(".form, .cm-editor")).toBeVisible();
    expect(await walk.accessibilityViolations(), part).toEqual([]);
  }
  for (const [name, button] of Object.entries({ share: walk.button("Share"), gallery: walk.title })) {
    await button.click();
    await expect(page.getByRole("dialog")).toBeVisible();
    expect(await walk.accessibilityViolations(), name).toEqual([]);
    await page.getByRole("dialog").getByRole("button", { name: "Close", exact: true }).click();
  }
});
