// Telling steps of each scheme, as SVG files that a browser opens. After a wanted change, `npx vitest run golden -u`
// rewrites them. Look at each one that changed before you commit it.
import { expect, test } from "vitest";
import { listSchemes } from "../lib/engine/core.ts";
import { open, picture, stepsIn, viewOf } from "./support/pictures.ts";

/** Each is the first step of that example and lane whose sentence has these words. */
const goldens = [
  ["native-leaf", "basics/1-cold-miss", "native", "is a leaf"],
  ["native-demand-fault", "os/1-demand-paging", "native", "writes the L1 entry"],
  ["nested-midway", "basics/1-cold-miss", "nested", "The guest L2 entry points"],
  ["nested-done", "basics/1-cold-miss", "nested", "The read completes"],
  ["nested-walk-cache", "basics/3-walk-caches", "walk cache", "walk cache remembers"],
  ["nested-flat", "rivals/2-flat", "flat", "The guest L2 entry points"],
  ["nested-folding", "dmt/9-two-hypervisors", "two hypervisors", "writes the folded L1"],
  ["shadow-fill", "shadow/1-first-touch", "shadow", "writes the shadow L1"],
  ["shadow-inject", "shadow/2-demand-fault", "shadow", "injects"],
  ["agile-switch-bit", "agile/2-every-level", "k = 2", "has its switch bit set"],
  ["agile-mode-change", "agile/1-switch-point", "agile", "move to nested mode"],
  ["dsp-sample", "dsp/1-rules", "dsp", "samples the interval"],
  ["dsp-rule", "dsp/1-rules", "dsp", "asks for nested paging"],
  ["tpt-tag-check", "tpt/1-tag-checks", "tpt", "The data’s frame is tagged"],
  ["tpt-foreign-frame", "tpt/2-isolation", "tpt", "The walk stops"],
  ["tpt-reclaim", "tpt/3-reclaim", "tpt", "Step 2 of 5"],
  ["dmt-fetch", "dmt/1-depths", "dmt", "One read of the guest TEA"],
  ["dmt-migration", "dmt/4-migration", "dmt", "Tables must migrate"],
  ["pvdmt-fetch", "dmt/1-depths", "pvdmt", "One read of the host TEA"],
  ["pvdmt-forged-id", "dmt/6-isolation", "pvdmt", "The fetch stops"],
  ["soft-mmu-miss", "emulators/1-first-touch", "soft-mmu", "calls the slow path"],
  ["soft-mmu-fill", "emulators/1-first-touch", "soft-mmu", "now maps the page"],
  ["espt-mirror", "emulators/1-first-touch", "espt", "The kernel module writes"],
  ["espt-guest-fault", "emulators/2-guest-faults", "espt", "cannot deliver"],
  ["hspt-mmap", "emulators/1-first-touch", "hspt", "The handler mmaps"],
  ["hspt-eviction", "emulators/4-eviction", "group", "No window is free"],
  ["xen-pv-validate", "rivals/1-xen", "xen-pv", "is the guest’s own"],
  ["xen-pv-refusal", "rivals/1-xen", "xen-pv", "Xen refuses"],
  ["fpt-native", "rivals/3-fpt", "no hypervisor", "is a leaf"],
  ["fpt-nested", "rivals/3-fpt", "fpt", "The read completes"],
  ["ecpt-probes", "rivals/4-ecpt", "ecpt", "One maps the page"],
  ["ecpt-eviction", "rivals/5-ecpt-resize", "ecpt", "pushed out"],
  ["asap-prefetch", "rivals/6-asap", "no hypervisor", "It is prefetched"],
  ["asap-done", "rivals/6-asap", "asap", "The read completes"],
  ["script-segments", "designs/1-direct-segments", "direct segments", "The guest L2 entry points"],
  ["script-cache", "designs/3-coalescing-tlb", "CoLT", "now covers 32 KiB"],
  ["script-told", "designs/2-range-tlb", "range TLB", "writes row 1"],
  ["tables-xv6", "formats/4-xv6", "native", "The write completes", { view: "tables" }],
  ["tables-nested", "basics/1-cold-miss", "nested", "The guest L2 entry points", { view: "tables" }],
  ["tables-agile", "agile/1-switch-point", "agile", "has its switch bit set", { view: "tables" }],
  ["tables-cuckoo", "rivals/4-ecpt", "no hypervisor", "One maps the page", { view: "tables" }],
  ["tables-flat", "rivals/2-flat", "flat", "The read completes", { view: "tables", trees: ["host"] }],
  ["memory-copy", "os/6-fork", "nested", "which now holds 0x2", { view: "memory" }],
  ["memory-migration", "os/4-host-takes-frames", "nested", "has a new frame", { view: "memory" }],
  ["memory-tags", "tpt/1-tag-checks", "tpt", "The read completes", { view: "memory" }],
  ["memory-tea", "dmt/1-depths", "pvdmt", "The read completes", { view: "memory" }],
  ["memory-window", "emulators/1-first-touch", "hspt", "The handler mmaps", { view: "memory" }],
  ["memory-regions", "basics/1-cold-miss", "nested", "The read completes", { view: "memory", zoom: "regions" }],
  ["frames-clock", "pressure/1-policies", "clock", "evicts the page", { view: "memory" }],
  ["frames-double-paging", "pressure/5-double-paging", "nested", "double paging", { view: "memory" }],
  ["cores-shootdown", "cores/1-shootdown", "nested", "still waits", { view: "cores" }],
  ["vms-copy", "vms/1-merge", "nested", "for this one alone", { view: "memory" }],
  ["rounds-downtime", "vms/3-migration", "PML", "This is the downtime", { view: "memory" }],
];

/** One element to a line, with numbers rounded, so that a change reads well as a diff. */
function readable(markup, sentence) {
  const lines = markup
    .replace(/<!--.*?-->/g, "")
    .replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"')
    .replace(/\d+\.\d{2,}(?=[^<>]*>)/g, (number) => String(Number(Number(number).toFixed(1))))
    .replace(/><(?!\/(?!g|svg))/g, ">\n<");
  return `<!-- ${sentence} -->\n${lines}\n`;
}

test.each(goldens)("%s", async (...golden) => {
  const [name, example, lane, words, view] = golden;
  const opened = await open(example, lane);
  for await (const { place, sentence } of stepsIn(opened)) {
    if (!sentence.includes(words)) continue;
    const snapshot = (await opened.session.seek(place)).value;
    return expect(
      readable(picture({ ...opened, snapshot, data: view && (await viewOf(opened, view)) }), sentence),
    ).toMatchFileSnapshot(`golden/${name}.svg`);
  }
  return expect.unreachable(`No step says “${words}”.`);
});

test("every scheme has at least two", () => {
  const lacking = listSchemes().filter(({ name }) => goldens.filter(([own]) => own.startsWith(`${name}-`)).length < 2);
  expect(lacking).toEqual([]);
});
