import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test as base, expect } from "@playwright/test";
import axe from "axe-core";
import sirv from "sirv";

const subPath = "/course/week-3";

/** The Walk screen as a person uses it. */
export class Walk {
  constructor(page) {
    this.page = page;
    this.sentence = page.locator("[aria-live] .sentence");
    this.place = page.locator("[data-place]");
    this.drawer = page.getByRole("complementary", { name: "Edit" });
    this.stage = page.locator("svg.stage");
    this.lesson = page.getByRole("complementary", { name: "Lesson" });
    this.json = page.getByLabel("The scenario as JSON");
    this.title = page.locator("button.scenario");
  }

  button = (name) => this.page.getByRole("button", { name, exact: typeof name === "string" });
  counter = (name) => this.page.locator(`[data-counter=${name}]`);

  /** Steps are numbered from 1, as on the timeline. */
  async goTo(step) {
    await this.page.getByLabel("Position").fill(String(step - 1));
    await this.page.getByLabel("Position").blur();
    await expect(this.page.locator("[data-settled]")).toHaveAttribute("data-settled", String(step));
  }

  /** Presses Next until the sentence says `text`. */
  async stepTo(text) {
    const now = async () => [
      await this.place.textContent(),
      await this.page.locator("[data-settled]").getAttribute("data-settled"),
      await this.sentence.textContent(),
    ];
    while (!(await this.sentence.textContent()).includes(text)) {
      await expect(this.button("Next step"), `no step says "${text}"`).toHaveAttribute("aria-disabled", "false");
      const before = await now();
      await this.button("Next step").click();
      await expect(async () => expect(await now()).not.toEqual(before)).toPass({ intervals: [10] });
    }
  }

  async skipOperations(operations) {
    for (let press = 0; press < operations; press++) await this.page.keyboard.press("]");
  }

  /** Goes to a link without loading the page again. */
  setLink(keys) {
    return this.page.evaluate((keys) => {
      location.hash = `#v=1&${keys}`;
    }, keys);
  }

  async open(example, lane) {
    await this.setLink(`${/screen=(compare|lab)&/.exec(this.page.url())?.[0] ?? ""}example=${example}`);
    await expect(this.title).toHaveAttribute("data-example", example);
    if (lane) await this.choose("Scheme", lane);
  }

  async follow(keys) {
    await this.setLink(keys);
    await expect(this.title).toHaveAttribute("data-example", keys.split("example=")[1]);
    await expect(this.stage.locator("text").first()).toBeVisible();
  }

  async choose(name, value) {
    const select = this.page.getByRole("combobox", { name, exact: true });
    const [chosen] = await select.selectOption(value);
    await expect(select).toHaveValue(chosen);
    await select.blur();
  }

  async tryAddress() {
    await this.fromMenu("Try an address");
    return this.page.getByLabel("VA to access");
  }

  async runTo(kind) {
    await this.button("Play").click();
    await this.button(`Next ${kind}`).click();
  }

  async fromMenu(item) {
    await this.button("Menu").click();
    await this.page
      .locator(".main-menu")
      .getByRole("button", { name: item, exact: typeof item === "string" })
      .click();
  }

  async openFile(name, text) {
    await this.page
      .locator("input[type=file]")
      .setInputFiles({ name, mimeType: "application/json", buffer: Buffer.from(text) });
  }

  /** Opens a part of the Edit drawer. */
  async edit(part) {
    if ((await this.button("Edit").getAttribute("aria-expanded")) === "false") await this.button("Edit").click();
    await this.drawer.getByRole("navigation").getByRole("button", { name: part }).click();
  }

  item = (name) => this.drawer.getByRole("group", { name, exact: true });

  /** Waits until the page has not changed for a moment. */
  settled() {
    return this.page.evaluate(
      () =>
        new Promise((resume) => {
          let timer = setTimeout(resume, 200);
          const wait = () => {
            clearTimeout(timer);
            timer = setTimeout(resume, 200);
          };
          new MutationObserver(wait).observe(document.body, { subtree: true, childList: true, characterData: true });
        }),
    );
  }

  drafts() {
    return this.page.evaluate(() =>
      Object.entries(localStorage).flatMap(([key, draft]) =>
        key.startsWith("pagewalk.draft.") ? JSON.parse(draft) : [],
      ),
    );
  }

  async savedText() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.fromMenu("Save")]);
    return readFileSync(await download.path(), "utf8");
  }

  async accessibilityViolations() {
    if (!(await this.page.evaluate(() => "axe" in window))) await this.page.evaluate(axe.source);
    return this.page.evaluate(async () => {
      const options = { rules: { "target-size": { enabled: true } }, resultTypes: ["violations"] };
      const { violations } = await window.axe.run(options);
      return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    });
  }
}

export const test = base.extend({
  // The built site, under a sub-path.
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const files = sirv("dist");
      const server = createServer((request, response) => {
        request.url = request.url.startsWith(subPath) ? request.url.slice(subPath.length) : "/missing";
        files(request, response);
      }).listen(0, "127.0.0.1");
      await once(server, "listening");
      await use(`http://127.0.0.1:${server.address().port}${subPath}/`);
      server.close();
    },
    { scope: "worker" },
  ],

  walk: ({ page, site }, use) => watched(page, site, use),

  // One page for many tests that only look, since opening one takes longer than they do.
  keptWalk: [
    async ({ browser, site }, use) =>
      watched(await browser.newPage({ viewport: { width: 1280, height: 720 }, reducedMotion: "reduce" }), site, use),
    { scope: "worker" },
  ],
});

/** Fails on a script error, or on a request that leaves the site. */
async function watched(page, site, use) {
  const complaints = [];
  const isOwn = (url) => url.startsWith("data:") || url.replace(/^blob:/, "").startsWith(new URL(site).origin);
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("request", (request) => isOwn(request.url()) || complaints.push(request.url()));
  await page.goto(site);
  const walk = new Walk(page);
  await expect(walk.sentence).toBeVisible();
  await use(walk);
  expect(complaints).toEqual([]);
}

/** The page as someone else sees it, with nothing stored. */
export async function inFreshProfile(browser, link) {
  const page = await (await browser.newContext()).newPage();
  await page.goto(link);
  return new Walk(page);
}

export { expect };

export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const [name, base64] of files)
        transfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
      return transfer;
    },
    Object.entries(files).map(([name, contents]) => [name, Buffer.from(contents).toString("base64")]),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}
