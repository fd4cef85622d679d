import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/lib/chromium.mjs";

/** Chromium's own pages, which it loads for every window and which double the time to open one. */
const ownPages = "SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI";

export default defineConfig({
  testDir: "tests/browser",
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 15_000 },
  use: {
    // Without a GPU, animations take much of the time. The test of motion turns it on.
    contextOptions: { reducedMotion: "reduce" },
    actionTimeout: 15_000,
    viewport: { width: 1280, height: 720 },
    launchOptions: {
      executablePath: findChromium(),
      args: ["--disable-background-networking", "--disable-gpu", `--disable-features=${ownPages}`],
    },
  },
});
