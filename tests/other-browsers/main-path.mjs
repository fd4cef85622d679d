import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { Builder, By, Key, until } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import sirv from "sirv";

const patience = 30_000;

/** Each gives a driver, and what ends it. */
const browsers = {
  async firefox() {
    const driver = await new Builder()
      .forBrowser("firefox")
      .setFirefoxOptions(new firefox.Options().addArguments("-headless"))
      .setFirefoxService(new firefox.ServiceBuilder("geckodriver"))
      .build();
    return [driver, () => driver.quit()];
  },
  async webkit() {
    const port = await findFreePort("127.0.0.1");
    const server = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore" });
    await waitForServer(`http://127.0.0.1:${port}`, patience);
    const driver = await new Builder()
      .usingServer(`http://127.0.0.1:${port}`)
      .withCapabilities({ browserName: "MiniBrowser" })
      .build();
    return [driver, () => driver.quit().finally(() => server.kill())];
  },
};

for (const [name, start] of Object.entries(browsers))
  describe(name, () => {
    let [driver, stop, server, site] = [];
    const find = (locator) => driver.wait(until.elementLocated(locator), patience);
    const press = async (label) =>
      (await find(By.xpath(`//button[normalize-space()="${label}" or @aria-label="${label}"]`))).click();
    const textOf = (css) => driver.executeScript((css) => document.querySelector(css)?.textContent ?? "", css);
    const sees = async (css, text) => {
      await driver.wait(async () => (await textOf(css)).includes(text), patience).catch(() => {});
      const found = await textOf(css);
      assert.ok(found.includes(text), `${css} says “${found}”, not “${text}”`);
    };
    const open = async (address) => {
      await driver.get("about:blank");
      await driver.get(address);
    };

    before(async () => {
      const files = sirv("dist");
      const host = `<iframe width=960 height=600 src="/#v=1&embed=1&example=basics/1-cold-miss"></iframe>`;
      server = createServer((request, response) =>
        request.url === "/host" ? response.setHeader("content-type", "text/html").end(host) : files(request, response),
      ).listen(0, "127.0.0.1");
      await once(server, "listening");
      site = `http://127.0.0.1:${server.address().port}/`;
      [driver, stop] = await start();
      await driver.manage().window().setRect({ width: 1280, height: 860 });
    });
    after(async () => {
      server.close();
      await stop?.();
    });

    it(`${name} steps by button and by key`, async () => {
      await open(site);
      await press("Next step");
      await sees(".sentence", "The TLB has no entry");
      await driver.actions().sendKeys(Key.END).perform();
      await sees("[data-counter=references]", "48");
    });

    it(`${name} edits, and opens the link and the draft again`, async () => {
      await open(site);
      await press("Edit");
      await press("About");
      const title = await find(By.css(".drawer input"));
      await title.sendKeys(Key.END, " and mine");
      await sees("header", "and mine");
      await press("Share");
      const link = await (await find(By.css("dialog textarea"))).getAttribute("value");
      await driver.navigate().refresh();
      await sees("header", "and mine");
      await open(link);
      await sees("header", "and mine");
    });

    it(`${name} follows a link to its step`, async () => {
      await open(`${site}#v=1&scheme=native&step=1.6&example=basics/1-cold-miss`);
      await sees("[data-counter=references]", "4");
      await sees(".sentence", "is a leaf");
    });

    it(`${name} steps an embed`, async () => {
      await open(`${site}host`);
      await driver.switchTo().frame(0);
      await sees("[data-stop]", "1 of");
      await press("Next stop");
      await sees("[data-stop]", "2 of");
      await driver.switchTo().defaultContent();
    });

    it(`${name} runs the one file from the disk`, async () => {
      await open(`${pathToFileURL("dist/pagewalk.html")}#v=1&screen=compare&example=tpt/1-tag-checks`);
      await sees("table.lanes", "tpt");
    });
  });
