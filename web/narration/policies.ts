// Sentences for agile paging, dynamic switching, TPT and the host's own doings.
import type { HostChangeKind, Route, TagCheck } from "../engine/generated.ts";
import { counted, type Notation } from "./notation.ts";
import type { EventOf } from "./walks.ts";

export const routes: Record<Route, string> = {
  shadow: "The process is under agile paging, so the walk starts from sCR3, in the shadow table.",
  "guest-root": "The guest’s root is in nested mode. sCR3 holds its hPA, so the root alone needs no host walk.",
  "not-agile": "The process is not under agile paging, so the walk starts from gCR3 and is nested throughout.",
  twin: "The access is a user’s, and both TPT-cr3 and the VM’s tag are set, so the hardware walks the twin table.",
  supervisor: "The kernel does not use TPT, so the hardware takes the nested walk from gCR3.",
  "no-twin": "TPT-cr3 is zero, as this process has no twin table. The hardware takes the nested walk.",
  uncovered: "No TEA can answer, so the ordinary walker takes over and walks the whole way.",
  "tag-zero": "The hypervisor has set the VM’s tag to zero, which turns TPT off. The hardware takes the nested walk.",
};

export function tagPasses({ verdict }: TagCheck): boolean {
  return verdict === "match" || verdict === "device";
}

/** A device's frame, or one beyond the array, has no tag to read. */
export function readsTag({ verdict }: TagCheck): boolean {
  return verdict !== "device" && verdict !== "beyond";
}

export function tellTagCheck({ serves, owner, vm, verdict }: TagCheck): string {
  const frame = serves === null ? "The data’s frame" : `The twin L${serves} table’s frame`;
  switch (verdict) {
    case "match":
      return `${frame} is tagged VM ${owner}, and this is VM ${vm}. The ${serves === null ? "access" : "walk"} may go on.`;
    case "mismatch":
      return `${frame} ${owner === 0 ? "belongs to no VM" : `is tagged VM ${owner}`}, but this is VM ${vm}. The walk stops.`;
    case "partial":
      return `${frame} is this VM’s, but not all of the huge page around it is. The walk stops.`;
    case "device":
      return `${frame} lies in the VM’s I/O range, so it passes with no tag to read.`;
    case "beyond":
      return `${frame} lies beyond the tag array, so nothing vouches for it. The walk stops.`;
  }
}

export function tellModeChange({ table, nested, writes }: EventOf<"mode-change">): string {
  return nested
    ? `That makes ${counted(writes, "trapped write")} to this L${table.level} table in one interval. It and all below it move to nested mode.`
    : `The guest did not write this L${table.level} table in the interval, so it returns to shadow mode, with its quiet children.`;
}

export function tellSample({ instructions, misses, faults }: EventOf<"sample">): string {
  return `The hypervisor samples the interval: ${counted(misses, "TLB miss", "TLB misses")} and ${counted(faults, "guest fault")} in ${counted(instructions, "instruction")}.`;
}

/** The paper's rules in order: what each looks for, and the mode that it asks for. */
export const rules: { looksFor: string; asks: "shadow" | "nested" | "stay" }[] = [
  { looksFor: "many misses and few faults", asks: "shadow" },
  { looksFor: "many faults and few misses", asks: "nested" },
  { looksFor: "hardly any misses or faults", asks: "stay" },
  { looksFor: "no misses at all", asks: "nested" },
  { looksFor: "a high ratio of faults to misses, now and lately", asks: "nested" },
  { looksFor: "a low ratio of faults to misses, now and lately", asks: "shadow" },
  { looksFor: "a middling ratio, now and lately", asks: "stay" },
  { looksFor: "a ratio that differs from its history", asks: "stay" },
];

export function tellRule({ rule, fires }: EventOf<"rule">): string {
  const { looksFor, asks } = rules[rule - 1] as (typeof rules)[number];
  if (!fires) return `Rule ${rule} looks for ${looksFor}. It does not apply.`;
  return `Rule ${rule} finds ${looksFor}, and so ${asks === "stay" ? "keeps the present mode" : `asks for ${asks} paging`}.`;
}

export function tellPagingMode(shadow: boolean): string {
  return shadow
    ? "The VM now runs under shadow paging. Its shadow table starts empty, so every page will exit once to refill it."
    : "The VM now runs under nested paging, and its shadow table is destroyed.";
}

export function tellFramesMoved({ change, pages, dropped }: EventOf<"frames-moved">): string {
  if (pages === 0) return "No whole host page here has a frame, so the host has nothing to take.";
  const done =
    change === "migrate"
      ? `Each of ${counted(pages, "page")} has a new frame`
      : `The host has taken ${counted(pages, "frame")}`;
  return `${done}. The hypervisor empties every translation cache, which drops ${counted(dropped, "TLB entry", "TLB entries")}.`;
}

export const protocolSteps = ["TPT off", "frames move", "guest resumes", "twins repaired", "TPT on again"];

export function tellProtocol(step: number, change: HostChangeKind): string {
  const sentences = [
    "the hypervisor zeroes the VM’s tag, which turns TPT off, and leaves the guest a TPT status interrupt",
    change === "migrate"
      ? "the hypervisor has moved the frames, and rewritten the tags and the guest’s address map"
      : "the hypervisor has taken the frames out of the guest’s address map, and tagged them for another VM",
    "the guest runs again. Its twins are stale, so it walks its own tables, nested",
    "the guest takes the interrupt, and repairs its twins from the new address map",
    "after the guest’s hypercall, the hypervisor restores the VM’s tag, and TPT is on again",
  ];
  return `Step ${step} of 5: ${sentences[step - 1]}.`;
}

export function tellUpdate({ by, layer, entries }: EventOf<"tables-updated">, say: Notation): string {
  const whose = say.virtualized ? `${say.layer(layer)} ` : "";
  return `The ${say.actor(by)} writes ${counted(entries, `${whose}entry`, `${whose}entries`)} at once.`;
}
