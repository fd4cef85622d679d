// Who acts in each step that all schemes share, and what to say of it.

import type { SharedEvent } from "../engine/events.ts";
import { referencesIn } from "../engine/events.ts";
import type { Actor, Event, LaneInfo } from "../engine/generated.ts";
import { counted } from "../engine/quantities.ts";
import { tellAccess, tellCacheHit, tellDone, tellFault, tellFill, tellLookup, tellRead } from "./hardware.ts";
import { tellHost, tellIpi, tellPaging } from "./machine.ts";
import { capitalized, type Notation } from "./notation.ts";
import {
  tellCall,
  tellExit,
  tellFramesMoved,
  tellHandler,
  tellInvalidation,
  tellProtection,
  tellUpdate,
  tellWrite,
} from "./software.ts";

export type Speaker = Actor | "program";

export function sharedActor(event: SharedEvent, { depth, emulated }: LaneInfo): Speaker {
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
      return "guest";
    case "exit":
    case "protection":
      return depth > 1 ? "outer" : "hypervisor";
    case "fault":
      return emulated && !(event.layer === "host" && event.fault === "page-fault") ? "emulator" : "hardware";
    case "root-switch":
      return emulated ? "emulator" : "hardware";
    case "inject":
      return emulated ? "emulator" : "hypervisor";
    case "paging":
      return event.byHost ? "hypervisor" : "guest";
    case "ipi":
      return event.cause === "host" ? "hypervisor" : "guest";
    case "host":
    case "vm-switch":
    case "forwarded":
    case "frames-moved":
      return "hypervisor";
    case "tables-updated":
      return event.by;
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
  merge: "hypervisor",
  enable: "experimenter",
  "clear-caches": "experimenter",
  "reset-counters": "experimenter",
};

export function actorName(actor: Speaker, say: Notation): string {
  return capitalized(actor === "program" ? actor : say.actor(actor));
}

/** "7", or for a step of parallel reads "7 to 9". */
export function referenceText(event: Event, last: number): string {
  return referencesIn(event) > 1 ? `${last - referencesIn(event) + 1} to ${last}` : `${last}`;
}

export function sharedSentence(event: SharedEvent, lane: LaneInfo, say: Notation): string {
  switch (event.kind) {
    case "access":
      return tellAccess(event, say);
    case "tlb-lookup":
      return tellLookup(event, say);
    case "cache-hit":
      return tellCacheHit(event, say);
    case "entry-read":
      return tellRead(event, say, lane.host?.indexBits.length ?? 0);
    case "tlb-fill":
      return tellFill(event, say);
    case "fault":
      return tellFault(event, say);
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
      return `The root register now holds ${lane.paravirtual ? "the new root’s machine address" : say.address("gPA", event.root)}, and the TLB answers only for ASID ${event.asid}.`;
    case "frames-moved":
      return tellFramesMoved(event);
    case "tables-updated":
      return tellUpdate(event, say);
    case "paging":
      return tellPaging(event, say);
    case "ipi":
      return tellIpi(event);
    case "host":
      return tellHost(event, say);
    case "vm-switch":
      return lane.host
        ? `The hypervisor loads the state of the VM “${event.vm}”. Each TLB entry carries its VM’s VPID, so nothing is flushed.`
        : `There is no hypervisor here, so “${event.vm}” is just another OS, with memory of its own.`;
    case "poke":
      return `${event.target}: a word changes from ${say.number(event.old)} to ${say.number(event.new)}, behind everyone’s back.`;
    case "no-effect":
      return event.why;
  }
}
