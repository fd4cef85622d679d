import { textOf } from "../support/files.ts";
import { expect, test } from "./fixtures.ts";

test("opens on a nested walk, and steps through its 24 references and back", async ({ walk }) => {
  await walk.button("Next step").click();
  for (let reference = 1; reference <= 24; reference++) {
    await walk.button("Next step").click();
    await expect(walk.counter("references")).toHaveText(String(reference));
    await expect(walk.stage.locator("[data-state=current]")).toHaveText(String(reference));
  }
  await expect(walk.sentence).toContainText("That is where the data really is");
  await walk.button("Back a step").click();
  await expect(walk.counter("references")).toHaveText("23");
});

test("a bit flipped in mid-walk changes that walk's outcome, until it is undone", async ({ walk, page }) => {
  await walk.goTo(24);
  await walk.button("Reference 10: guest L3 entry").click();
  await walk.button("U, bit 2, is 1").click();
  await expect(page.getByRole("status")).toContainText("this access ends in a page fault");
  await walk.button("Undo").click();
  await expect(walk.place).toHaveText("Step 24 of 59");
  await expect(walk.counter("guestFaults")).toBeHidden();

  await walk.button("R, bit 0, is 1").click();
  await expect(walk.sentence).toContainText("reserved bit or value");
  await walk.button("Next step").click();
  await expect(walk.sentence).toContainText("EPT misconfiguration");
});

test("a bit flipped after the walk leaves a stale TLB until it is invalidated", async ({ walk, page }) => {
  await walk.goTo(28);
  await walk.button("Reference 20: guest L1 entry").click();
  await walk.button("U, bit 2, is 1").click();
  await expect(page.getByRole("status")).toContainText("The TLB is stale");
  await walk.button("Read again").click();
  await walk.button("Next step").click();
  await expect(walk.sentence).toContainText("No table is read");
  await walk.fromMenu("TLB");
  await expect(page.getByRole("row", { name: /stale/ })).toBeVisible();

  await walk.button("Invalidate").click();
  await expect(walk.sentence).toContainText("INVLPG");
  await walk.runTo("fault");
  await expect(walk.sentence).toContainText("error code 0x5");
});

test("a structure shows its contents at the current step", async ({ walk, page }) => {
  await walk.goTo(26);
  await walk.fromMenu("TLB");
  await expect(page.getByRole("cell", { name: "0x7f3a_2c41_5000" })).toBeHidden();
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("cell", { name: "0x7f3a_2c41_5000" })).toBeVisible();

  await walk.goTo(22);
  await walk.button("open all 512").click();
  await page.getByRole("table").getByRole("button", { name: "0x017" }).click();
  await expect(page.locator(".arithmetic")).toContainText("+ 0x017 × 8");
  await page.keyboard.press("Escape");
  await expect(walk.stage).toBeVisible();
});

test("page sizes, caches and costs can be changed", async ({ walk, page }) => {
  await walk.fromMenu("Scheme and machine");
  await walk.choose("Host pages", "2 MiB");
  await walk.choose("Guest pages", "1 GiB");
  await expect(walk.button(/^Reference \d+/)).toHaveCount(11);
  await walk.choose("Nested TLB", "16 entries");
  await walk.fromMenu("Nested TLB");
  await expect(page.getByText("1 set of 16 ways")).toBeVisible();

  await walk.choose("Scheme", "native");
  await page.keyboard.press("End");
  await expect(walk.counter("references")).toHaveText("2");
  await walk.fromMenu("Prices in cycles");
  await page.getByLabel("Reference, cycles").fill("100");
  await page.keyboard.press("Enter");
  await expect(walk.counter("cycles")).toHaveText("203");
});

test("a typed address is accessed; a wrong one is explained and stays in the field", async ({ walk, page }) => {
  const field = await walk.tryAddress();
  await field.fill("haep+5");
  await field.press("Enter");
  await expect(page.getByRole("alert")).toContainText('Did you mean "heap"?');
  await expect(field).toHaveValue("haep+5");
  await field.fill("heap+5");
  await walk.button("Write").click();
  await expect(walk.sentence).toContainText("writes 1 byte to gVA 0x7f3a_0000_0005");
});

test("the keyboard steps, plays and runs to the next miss, fault and exit", async ({ walk, page }) => {
  await walk.open("shadow/2-demand-fault");
  const presses = [
    ["m", "The TLB has no entry"],
    ["f", "raises a page fault"],
    ["x", "The VM exits"],
    ["Shift+ArrowRight", "tried again"],
    ["]", "counters go back to zero"],
    ["PageUp", "The write completes"],
    ["End", "The write completes"],
    ["Home", "The program writes"],
  ];
  for (const [key, sentence] of presses) {
    await page.keyboard.press(key);
    await expect(walk.sentence).toContainText(sentence);
  }
  await walk.button("Play").click();
  await walk.choose("Speed", "10×");
  await page.keyboard.press("Escape");
  await walk.button("Play").blur();
  await page.keyboard.press("Space");
  await expect(walk.counter("vmExits")).toHaveText("2");
  await page.keyboard.press("Space");
  await expect(walk.button("Play")).toBeVisible();
  await page.keyboard.press("End");
  await page.keyboard.press("x");
  await expect(page.getByRole("status")).toContainText("no further exit");
});

test("bits travel on a step, unless motion is reduced", async ({ walk, page }) => {
  const animations = () =>
    walk.stage.locator(".traveller").evaluateAll((all) => all.map((one) => getComputedStyle(one).animationName));
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await walk.goTo(8);
  expect(await animations()).toEqual(["travel", "travel"]);
  await page.emulateMedia({ reducedMotion: "reduce" });
  expect(await animations()).toEqual(["none", "none"]);
});

test("any access of a long run can be reached", async ({ walk }) => {
  await walk.open("basics/8-million-reads", "native");
  await walk.goTo(900_001);
  await walk.goTo(5);
  await expect(walk.counter("tlbMisses")).toHaveText("4");
});

test("a file opens by choice or by drop, its text stays text, and a bad one leaves it open", async ({ walk, page }) => {
  const title = "<img src=x onerror=alert(1)>";
  const mine = { ...JSON.parse(textOf("tests/cases/basics/toy-nested.json")), title, description: title };
  await walk.openFile("mine.json", JSON.stringify(mine));
  await expect(page.locator(".description")).toHaveText(title);
  await walk.goTo(5);

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['{\n  "version": 1,\n  "programme": []\n}'], "bad.json"));
    return transfer;
  });
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(page.getByRole("alert")).toContainText(
    /bad\.json · line 3, column 3 · programme.*Did you mean "program"\?/,
  );
  await walk.button("Next step").click();
  await expect(walk.counter("references")).toHaveText("4");
});

test("a scheme that cannot run the scenario says why, and offers its own example", async ({ walk, page }) => {
  await walk.openFile("dump.json", '{ "registers": { "guestRoot": 4096 } }');
  await expect(walk.sentence).toContainText("The program is empty");
  await page.getByLabel("Scheme", { exact: true }).selectOption("shadow");
  await expect(page.getByRole("alert")).toContainText("needs the host's table");
  await walk.button("Open its example").click();
  await expect(walk.title).toHaveAttribute("data-example", "shadow/1-first-touch");
});

test("an experiment is saved as a scenario", async ({ walk, page }) => {
  await walk.tryAddress();
  await walk.button("Execute").click();
  await expect(walk.sentence).toContainText("fetches");
  const [download] = await Promise.all([page.waitForEvent("download"), walk.fromMenu("Save")]);
  expect(JSON.parse(textOf(await download.path())).program[1]).toEqual({ op: "execute", address: "0x7f3a_2c41_5a3c" });
});

test("it runs on the main thread where workers are refused", async ({ page, site }) => {
  await page.addInitScript(() => delete window.Worker);
  await page.goto(site);
  await page.getByRole("button", { name: "Next step" }).click();
  await expect(page.locator("[data-counter=tlbMisses]")).toHaveText("1");
});
