// Each lesson's task, done on the page as its text says.
import { jsonFilesIn, jsonOf } from "../support/files.ts";
import { expect, test } from "./fixtures.ts";

const readOnly = "Make this page read-only";

/** A press is a button above the picture, in it or under More, after an address if one is typed. */
const presses = {
  "01-page-table": ["0xe00: Read"],
  "02-levels": ["stack+0x200000: Write"],
  "03-tlb": ["Execute"],
  "04-stale-tlb": ["library: Invalidate this page"],
  "05-guest-and-host": ["0x87: Read"],
  "06-twenty-four": ["heap+0x800000: Read"],
  "07-walk-caches": ["heap+0x200000: Read"],
  "08-huge-pages": ["heap+0x200000: Read"],
  "09-whose-fault": ["Have the host reclaim it", "Read"],
  "10-shadow": ["heap+0x3000: Read"],
  "11-switching": ["fresh: Write", "Tick"],
  "12-agile": [readOnly, readOnly, "Read"],
  "13-pass-through": ["0x1000: Read"],
  "14-direct": ["Unmap this page", "Read"],
  "15-emulators": ["heap+0x3000: Read"],
  "16-xen": ["0x1000: Read"],
  "17-flat": ["0x1000: Read"],
  "18-cuckoo": ["heap+0x400000000: Read"],
  "19-prefetch": ["heap+0x416000: Read"],
  "20-real-machine": ["0x401000: Write"],
  "21-replacement": ["heap+0x1000: Read"],
  "22-copy-on-write": ["heap+0x1000: Write"],
  "23-shootdowns": ["Run the process on core 2", `heap+0x3c000: ${readOnly}`],
  "24-sharing": ["heap: Write"],
  "25-migration": ["heap+0x64000: Write"],
  "26-your-own-design": ["heap+0x1b000: Read"],
};

for (const path of jsonFilesIn("scenarios/lessons")) {
  const [name, { title, stops }] = [/(\d.*)\.json/.exec(path)[1], jsonOf(path)];

  test(`the task of ${name} is met, and stays met at any step`, async ({ keptWalk: walk }) => {
    const { page } = walk;
    const progress = JSON.stringify({ [title]: { stop: stops.length - 2, stops: stops.length } });
    await page.evaluate((value) => {
      localStorage.setItem("pagewalk.lessons.1", value);
      dispatchEvent(new StorageEvent("storage", { key: "pagewalk.lessons.1" }));
    }, progress);
    await walk.setLink(`example=lessons/${name}`);
    await expect(walk.lesson).toContainText(title);
    if (stops.at(-2).ask) await walk.button("Skip").click();
    await walk.button("Go on").click();
    await expect(walk.lesson).toContainText(`${stops.length} of`);
    await expect(walk.title).toHaveText(title);
    await walk.settled();

    for (const press of presses[name]) {
      const [, address, label] = /^(?:(.*): )?(.*)$/.exec(press);
      if (address) await page.getByLabel("VA to access").fill(address);
      if (!/^(Read|Write|Execute|Run .*)$/.test(label)) await walk.button("More").click();
      await page.locator(".access, .stage").getByRole("button", { name: label, exact: true }).click();
      await walk.settled();
    }
    const verdict = walk.lesson.getByRole("status");
    await expect(verdict).toContainText("That does it.");
    await walk.goTo(1);
    await walk.settled();
    await expect(verdict).toContainText("That does it.");
    await walk.button("Leave the lesson").click();
  });
}

test("a double click on Go on skips no question, and the editor leaves the lesson in view", async ({ walk }) => {
  await walk.open("lessons/01-page-table");
  await walk.button("Go on").click();
  await walk.button("Go on").dblclick();
  await expect(walk.lesson).toContainText("3 of 9");
  await walk.edit("Program");
  await expect(walk.button("0x400a")).toBeInViewport();
  await expect(walk.item("operation 1")).toBeInViewport();
});

test("Show me opens the step that answers the question", async ({ walk, page }) => {
  const showMe = async (kind, label, typed) => {
    await walk.fromMenu("Practise problems");
    await walk.button(kind).click();
    await page.getByLabel(label).fill(typed);
    await walk.button("Check").click();
    await expect(page.locator(".remark [data-verdict]")).toHaveText(/^Not yet\. \w/);
    await walk.button("Show me").click();
  };
  await showMe("Exits under shadow paging", /It stores to/, "99");
  await expect(walk.sentence).toContainText("The VM exits: the guest wrote to a table");
  await showMe("Size the tables", "Tables, at all levels", "9999");
  await expect(page.locator(".inspector")).toContainText("Table memory");
  await showMe("Trace a TLB", "With ASIDs", "MMMMMMMMM");
  await expect(walk.sentence).toContainText("The TLB knows this page");
});
