// The one name for each thing.
import type { CacheId, Counters, ExitReason, Fault, Supplier } from "../engine/generated.ts";

export const cacheNames: Record<CacheId, string> = {
  tlb: "TLB",
  walkCache: "walk cache",
  nestedWalkCache: "nested walk cache",
  nestedTlb: "nested TLB",
};

export const supplierNames: Record<Supplier, string> = {
  level1: "cache 1",
  level2: "cache 2",
  level3: "cache 3",
  memory: "memory",
};

export const faultNames: Record<Fault["fault"], string> = {
  "page-fault": "page fault",
  "general-protection": "general-protection fault",
  "nested-page-fault": "nested page fault",
  "ept-misconfiguration": "EPT misconfiguration",
  "tpt-fault": "TPT fault",
  "tea-fault": "TEA fault",
};

export const exitNames: Record<ExitReason, string> = {
  fill: "fill",
  dirty: "set dirty",
  inject: "inject",
  tableWrite: "table write",
  unsync: "unsync",
  switch: "switch",
  invalidate: "invalidate",
  flush: "flush",
  backing: "back a page",
  hostFault: "host fault",
  modeSwitch: "change mode",
  tptFault: "TPT fault",
  hypercall: "hypercall",
  hostAction: "move frames",
  teaFault: "TEA fault",
  forward: "forward",
  resume: "resume",
  cascade: "cascade",
  sendIpi: "send IPI",
  receiveIpi: "take IPI",
  vmSwitch: "other VM",
  writeProtected: "protected page",
  logFull: "log full",
};

/** Each counter's label, and its counting convention. */
export const counterTerms: Record<keyof Counters, [label: string, counts: string]> = {
  accesses: ["Accesses", "Made by the program. One that crosses a page boundary counts once."],
  tlbMisses: ["TLB misses", "Accesses whose first try missed every TLB level. Retries do not count."],
  references: [
    "References",
    "Entries and tags read by hardware, in failed walks too. Not the data, A/D updates or software's reads.",
  ],
  sequentialReferences: ["Sequential references", "The same, with reads made in parallel counted once."],
  tagChecks: ["Tag checks", "Frame tags read under TPT. They are part of the references."],
  guestFaults: ["Guest faults", "Faults delivered to the guest OS."],
  vmExits: ["VM exits", "Trips to the hypervisor for any reason, hypercalls included."],
  signals: ["Signals", "SIGSEGVs taken by an emulator."],
  modeSwitches: ["Mode switches", "Changes between nested and shadow paging under DSP."],
  tableWrites: ["Table writes", "Entries written by software, in any table."],
  tableBytes: ["Table memory", "Held by translation structures now."],
  cycles: ["Cycles (model)", "Counts times prices. It is a model, and no measurement."],
  evictions: ["Evictions", "Pages that lost their frame because none was free, in the guest or in the host."],
  swapIns: ["Swap-ins", "Evicted pages that were brought back."],
  swapOuts: ["Swap-outs", "Evicted pages that were dirty, and so were written to disk."],
  ipis: ["IPIs", "Interrupts from one core to another, one for each receiver."],
  pagesMerged: ["Pages merged", "Frames that merging equal pages has freed."],
  pagesCopied: ["Pages copied", "By the host, for a migration or for a write to a merged page."],
};

/** A key of the counters' breakdowns, in words. */
export function partName(key: string): string {
  const words = key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return words.replace(/tea|tlb|mmt|tpt|ipi|vm/, (acronym) => acronym.toUpperCase());
}
