import type { Actor, Event, LaneInfo } from "../engine/generated.ts";
import { tellEmulatedFault, tellEmulation } from "./emulation.ts";
import { capitalized, counted, type Notation } from "./notation.ts";
import {
  readsTag,
  routes,
  tellFramesMoved,
  tellModeChange,
  tellPagingMode,
  tellProtocol,
  tellRule,
  tellSample,
  tellTagCheck,
  tellUpdate,
} from "./policies.ts";
import { tellCuckoo, tellParavirtual, tellPrefetch } from "./rivals.ts";
import { tellCall, tellExit, tellHandler, tellInvalidation, tellProtection, tellWrite } from "./software.ts";
import { tellFetch, tellIndex, tellMatch, tellRegisters, tellTeaChange } from "./teas.ts";
import { tellAccess, tellCacheHit, tellDone, tellFault, tellFill, tellLookup, tellRead } from "./walks.ts";

export type Speaker = Actor | "program";

export function actorOf(event: Event, { depth, emulated }: LaneInfo): Speaker {
  switch (event.kind) {
    case "entry-read":
    case "table-write":
    case "table-fill":
      return event.by;
    case "access":
    case "done":
      return "program";
    case "call":
      return callers[event.op] ?? "guest";
    case "handler":
    case "tables-freed":
    case "tea":
    case "tea-registers":
      return "guest";
    case "exit":
    case "protection":
      return depth > 1 ? "outer" : "hypervisor";
    case "emulation":
      return event.step === "page-in" ? "hypervisor" : "emulator";
    case "fault":
      return emulated && !(event.layer === "host" && event.fault === "page-fault") ? "emulator" : "hardware";
    case "root-switch":
      return emulated ? "emulator" : "hardware";
    case "inject":
      return emulated ? "emulator" : "hypervisor";
    case "forwarded":
    case "mode-change":
    case "sample":
    case "rule":
    case "paging-mode":
    case "frames-moved":
    case "retagged":
      return "hypervisor";
    case "tables-updated":
      return event.by;
    case "protocol":
      return event.step === 3 || event.step === 4 ? "guest" : "hypervisor";
    case "xen":
      return "hypervisor";
    case "cuckoo":
      return event.step === "probes" ? "hardware" : event.layer === "host" ? "hypervisor" : "guest";
    case "poke":
    case "no-effect":
      return "experimenter";
    default:
      return "hardware";
  }
}

const callers: Record<string, Speaker> = {
  compute: "program",
  tick: "hardware",
  reclaim: "hypervisor",
  migrate: "hypervisor",
  enable: "experimenter",
  "clear-caches": "experimenter",
  "reset-counters": "experimenter",
};

export function actorName(actor: Speaker, say: Notation): string {
  return capitalized(actor === "program" ? actor : say.actor(actor));
}

/** How many memory reads translation hardware makes in a step. */
export function referencesIn(event: Event): number {
  if (event.kind === "cuckoo") return event.step === "probes" ? event.probes.length : 0;
  if (event.kind === "tag-check") return Number(readsTag(event));
  return Number(event.kind === "entry-read" && event.by === "hardware" && !event.in_register);
}

/** "7", or for a step of parallel reads "7 to 9". */
export function referenceText(event: Event, last: number): string {
  return referencesIn(event) > 1 ? `${last - referencesIn(event) + 1} to ${last}` : `${last}`;
}

/** For each event, which reference of its walk it is, counting from 1. Of several, it is the last. */
export function referenceNumbers(events: Event[]): (number | undefined)[] {
  let made = 0;
  return events.map((event) => {
    if (event.kind === "tlb-lookup") made = 0;
    made += referencesIn(event);
    return referencesIn(event) > 0 ? made : undefined;
  });
}

/** One plain sentence or two on what a step does, and why. */
export function narrate(event: Event, lane: LaneInfo, say: Notation): string {
  switch (event.kind) {
    case "access":
      return tellAccess(event, say);
    case "tlb-lookup":
      return tellLookup(event, say);
    case "cache-hit":
      return tellCacheHit(event, say);
    case "entry-read":
      return event.teas > 0 ? tellFetch(event, say) : tellRead(event, say, lane.host?.indexBits.length ?? 0);
    case "tlb-fill":
      return tellFill(event, say);
    case "fault":
      return say.emulated ? tellEmulatedFault(event, say) : tellFault(event, say);
    case "done":
      return tellDone(event, say);
    case "call":
      return tellCall(event, say, lane.guest.architecture);
    case "exit":
      return tellExit(event.reason, lane.depth);
    case "forwarded":
      return "The outer hypervisor enters the inner one, which sees the exit as if the hardware had delivered it.";
    case "inject":
      return `The guest’s own table refuses the access too, so the ${say.actor(say.emulated ? "emulator" : "hypervisor")} injects the page fault into the guest.`;
    case "handler":
      return tellHandler(event.handling, say);
    case "table-write":
      return tellWrite(event, say);
    case "table-fill":
      return `The ${say.actor(event.by)} fills a new ${say.level(event.table.layer, event.table.level)} table with ${counted(event.entries, "page")}.`;
    case "tables-freed":
      return `The ${say.actor("guest")} frees ${counted(event.tables, "table")} that nothing leads to any more.`;
    case "protection":
      return tellProtection(event);
    case "invalidate":
      return tellInvalidation(event, say);
    case "root-switch":
      if (say.emulated)
        return `The emulator notes the guest’s new root, ${say.address("gPA", event.root)}, and ASID ${event.asid}. No real register changes.`;
      return `The root register now holds ${lane.scheme === "xen-pv" ? "the new root’s machine address" : say.address("gPA", event.root)}, and the TLB answers only for ASID ${event.asid}.`;
    case "route":
      return routes[event.route];
    case "tag-check":
      return tellTagCheck(event);
    case "mode-change":
      return tellModeChange(event);
    case "sample":
      return tellSample(event);
    case "rule":
      return tellRule(event);
    case "paging-mode":
      return tellPagingMode(event.shadow);
    case "frames-moved":
      return tellFramesMoved(event);
    case "tables-updated":
      return tellUpdate(event, say);
    case "retagged":
      return `The hypervisor gives ${counted(event.pages, "page")} to another VM. The guest unmapped them itself, so TPT stays on.`;
    case "protocol":
      return tellProtocol(event.step, event.change);
    case "tea-match":
      return tellMatch(event, say);
    case "tea-index":
      return tellIndex(event, say);
    case "tea":
      return tellTeaChange(event, say);
    case "tea-registers":
      return tellRegisters(event, say);
    case "emulation":
      return tellEmulation(event, say, lane.scheme === "espt");
    case "xen":
      return tellParavirtual(event, say);
    case "cuckoo":
      return tellCuckoo(event, say);
    case "prefetch":
      return tellPrefetch(event, say);
    case "poke":
      return `${event.target}: a word changes from ${say.number(event.old)} to ${say.number(event.new)}, behind everyone’s back.`;
    case "no-effect":
      return event.why;
  }
}
