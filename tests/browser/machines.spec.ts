// Memory images and crash reports, as people drop and paste them.
import { readFileSync } from "node:fs";
import { drop, expect, inFreshProfile, test } from "./fixtures.ts";

const image = readFileSync("tests/vectors/tiny-kernel/memory.elf");

test("an image is walked, takes another root, outlasts a reload, and is shared without itself", async ({
  walk,
  page,
  browser,
}) => {
  await drop(page, { "guest.elf": image });
  await expect(page.getByText("as a memory image: 128 KiB of x86-64")).toBeVisible();
  await walk.stepTo("0x10_1011, which holds");
  await page.getByLabel("Root").selectOption({ label: "Look for other roots…" });
  await walk.choose("Root", "0x110000");
  await walk.button("Tables").click();
  await expect(walk.stage).toContainText("0x110");
  await page.reload();
  await expect(walk.stage).toContainText("0x110");

  await walk.button("Share").click();
  await expect(page.getByRole("dialog")).toContainText("The image stays on this computer");
  const other = await inFreshProfile(
    browser,
    await page.getByRole("textbox", { name: "Link", exact: true }).inputValue(),
  );
  await expect(other.stage).toContainText("0x110");
  await other.button("Compare").click();
  await expect(other.page.locator(".lanes tbody th")).toHaveCount(5);
  await other.page.close();
});

test("raw memory asks for what it lacks, and takes registers afterwards", async ({ walk, page }) => {
  const start = image.indexOf("02b0ad1b", "hex") - 4;
  await drop(page, { "memory.bin": image.subarray(start, start + 0x20000) });
  await expect(page.getByRole("alert")).toContainText("does not say what its architecture is");
  await page.getByLabel("Base address").fill("0x100000");
  await page.keyboard.press("Enter");
  await drop(page, { "registers.txt": readFileSync("tests/vectors/tiny-kernel/info-registers.txt") });
  await walk.stepTo("0x10_1011, which holds");
});

test("an oops opens at its fault, with the guilty bit marked", async ({ walk, page }) => {
  await drop(page, { "oops.txt": readFileSync("tests/vectors/pastes/x86-oops-reserved.txt") });
  await expect(walk.sentence).toContainText("has bit 39 set, which is reserved");
  await expect(page.locator("[data-guilty]")).toHaveAccessibleName(/bit 39, is 1/);
  await expect(page.locator(".import-note")).toContainText("taken to have 39 bits");
});
