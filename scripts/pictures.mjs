// Makes the manual's pictures with `pagewalk export`, and its screenshots with a browser.
import "./build.mjs";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { findChromium } from "./lib/chromium.mjs";
import { run } from "./lib/shell.mjs";

/** @type {Record<string, [example: string, scheme: string, operation: number, at: string]>} */
const stills = {
  native: ["basics/1-cold-miss", "native", 1, "reference 4"],
  "first-column": ["basics/1-cold-miss", "nested", 1, "reference 5"],
  nested: ["basics/1-cold-miss", "nested", 1, "end"],
  folded: ["dmt/9-two-hypervisors", "two hypervisors", 1, "step 17"],
  shadow: ["shadow/1-first-touch", "shadow", 1, "step 17"],
  agile: ["agile/2-every-level", "k = 2", 1, "step 15"],
  dsp: ["dsp/1-rules", "dsp", 9, "step 4"],
  tpt: ["tpt/1-tag-checks", "tpt", 1, "reference 9"],
  dmt: ["dmt/1-depths", "pvdmt", 1, "reference 2"],
  hspt: ["emulators/1-first-touch", "hspt", 1, "step 10"],
  xen: ["rivals/1-xen", "xen-pv", 2, "step 12"],
  flat: ["rivals/2-flat", "flat", 1, "reference 9"],
  fpt: ["rivals/3-fpt", "fpt", 1, "reference 8"],
  ecpt: ["rivals/4-ecpt", "no hypervisor", 1, "reference 1"],
  asap: ["rivals/6-asap", "no hypervisor", 1, "reference 4"],
};
const screenshots = {
  walk: "step=1.15&example=basics/1-cold-miss",
  tables: "step=2.5&example=formats/4-xv6",
  machine: "step=1.999&example=machines/1-tiny-kernel",
  memory: "step=4.999&example=os/6-fork",
  frames: "step=11.999&example=pressure/1-policies",
  cores: "step=7.12&example=cores/1-shootdown",
  vms: "step=8.999&example=vms/1-merge",
  rounds: "step=12.999&example=vms/3-migration",
  papers: "screen=papers",
  compare: "screen=compare&step=1.50000.1&example=tpt/4-wins",
  design: "step=1.999&example=designs/3-coalescing-tlb",
  teach: "screen=teach",
};
/** @type {Record<string, string[]>} */
const presses = { design: ["Edit", "Script"], teach: ["Start from the sample", "2. "] };

const folder = mkdtempSync(join(tmpdir(), "pagewalk-"));
const stops = Object.values(stills).map(([example, scheme, operation, at]) => ({ example, scheme, operation, at }));
const [scenario, out] = [join(folder, "stops.json"), join(folder, "still.png")];
writeFileSync(scenario, JSON.stringify({ processes: [{ name: "unused" }], program: [], stops }));
run([process.execPath, "build/cli/pagewalk.js", "export", scenario, "--out", out, "--panels", "stage,caption"], {
  stdio: "pipe",
});
for (const [index, name] of Object.keys(stills).entries())
  copyFileSync(join(folder, `still-${String(index + 1).padStart(2, "0")}.png`), `docs/images/${name}.png`);
rmSync(folder, { recursive: true });

const browser = await chromium.launch({ executablePath: findChromium() });
for (const [name, keys] of Object.entries(screenshots)) {
  const page = await browser.newPage({
    viewport: { width: 1280, height: 720 },
    deviceScaleFactor: 1.5,
    reducedMotion: "reduce",
  });
  await page.goto(`${pathToFileURL("dist/pagewalk.html")}#v=1&${keys}`);
  for (const button of presses[name] ?? []) await page.getByRole("button", { name: button }).first().click();
  await page.waitForTimeout(name === "compare" ? 5000 : 1500);
  await page.screenshot({ path: `docs/images/${name}.png` });
}
await browser.close();
