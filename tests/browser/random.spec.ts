// Presses controls at random, with reloads and Back in between.
import { Random } from "../../lib/course/random.ts";
import { expect, inFreshProfile, test } from "./fixtures.ts";

/** Those that undo or remove on purpose, that open a dialog, or that move by themselves. */
const leftAlone =
  /^(Undo|Redo|Go back to it|Remove|Menu|Trees|See the five|Open a file|Share|Export|Set up|Prices|Play|Generate|More|Move the|Write the)/;
const counters = (walk) => walk.page.locator("[data-counter]").allTextContents();

for (const seed of [1, 2]) {
  test(`seed ${seed}: typed text is never lost, and the counters are a fresh run's`, async ({
    walk,
    page,
    browser,
    site,
  }) => {
    const [random, typed] = [new Random(BigInt(seed)), []];
    const word = () => typed[typed.push(`word${typed.length}x`) - 1];
    const pressAny = async () => {
      const buttons = await page.locator("#root button:visible:not(.scenario), #root [role=button]").elementHandles();
      const button = random.pick(buttons);
      const name = await button.evaluate((element) => element.ariaLabel ?? element.textContent);
      if (!leftAlone.test(name)) await button.dispatchEvent("click");
    };
    const acts = [
      ...Array(7).fill(pressAny),
      () => walk.button("Walk").click(),
      () => page.reload(),
      async () => (await page.evaluate(() => navigation.canGoBack)) && page.goBack(),
      () => walk.open(random.pick(["shadow/2-demand-fault", "tpt/2-isolation", "os/6-fork"])),
      async () => {
        await walk.button("Walk").click();
        await page.getByLabel("Scheme", { exact: true }).selectOption({ index: random.between(0, 5) });
      },
      async () => {
        await walk.edit("JSON");
        await walk.json.press("Control+End");
        // A comment leaves the text right, and a bare word breaks it.
        await page.keyboard.insertText(`\n${random.pick(["// ", "// ", ""])}${word()}`);
      },
    ];

    for (let act = 1; act <= 45; act++) {
      await random.pick(acts)();
      await expect(walk.title).toBeAttached();
      await walk.settled();
      const kept = JSON.stringify(await walk.drafts());
      expect(
        typed.filter((word) => !kept.includes(word)),
        `after act ${act}`,
      ).toEqual([]);
      if (act % 15 > 0) continue;

      await walk.button("Walk").click();
      await walk.button("Share").click();
      const link = await page.getByLabel("Link", { exact: true }).inputValue();
      await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
      expect(link).toContain(site);
      const fresh = await inFreshProfile(browser, link);
      await expect(fresh.counter("cycles")).toBeVisible();
      expect(await counters(fresh), link).toEqual(await counters(walk));
      await fresh.page.context().close();
    }
    expect(typed).not.toEqual([]);
  });
}
