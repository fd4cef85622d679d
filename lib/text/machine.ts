// Sentences for the machine around the walk: replacement, interrupts between cores, sharing and migration.
import type { EventOf } from "../engine/events.ts";
import type { Phase, Policy } from "../engine/generated.ts";
import { counted, countText } from "../engine/quantities.ts";
import type { Notation } from "./notation.ts";

const choices: Record<Policy, string> = {
  clock: "has not been used since the clock’s hand last passed",
  FIFO: "came in first",
  LRU: "was used longest ago",
  OPT: "will be needed last",
  random: "is drawn by lot",
};

/** What is worth knowing of a policy beyond its rule. */
export const policyNotes: Record<Policy, string> = {
  clock: "The hand clears each A bit that it passes, and stops at a page without one.",
  FIFO: "The page that came in first goes first, however much it is used.",
  LRU: "No real OS can do this: it would have to hear of every access, TLB hits too.",
  OPT: "No real OS can do this: it would have to know the future.",
  random: "Any page may go, so nothing has to be remembered.",
};

export function tellPaging({ byHost, address, what }: EventOf<"paging">, say: Notation): string {
  const who = say.actor(byHost ? "hypervisor" : "guest");
  const page = address ? `the page at ${say.address("gVA", address)}` : "the page";
  switch (what.is) {
    case "second-chance":
      return `The ${byHost ? "host’s" : "clock’s"} hand comes to ${page}. It has been used, so it loses its A bit and keeps its frame.`;
    case "victim":
      return `No ${byHost ? "host " : ""}frame is free, so the ${who} evicts ${page}, which ${choices[what.policy]}. It is ${what.dirty ? "dirty" : "clean, so nothing is written"}.`;
    case "swap-out":
      return `The ${who} writes ${page} to ${byHost ? "the host’s disk, unknown to the guest" : "its swap slot on disk"}.`;
    case "swap-in":
      return `The ${who} reads ${page} back from ${byHost ? "the host’s disk" : "its swap slot"}, into a free frame.`;
    case "double":
      return "The host has evicted this page already. It must read it back in, only for the guest to write it out again: double paging.";
  }
}

export function tellIpi({ from, to, cause, stage }: EventOf<"ipi">): string {
  const reasons = {
    shootdown: "runs the same address space, and may have the old entry in its TLB",
    registers: "runs the same process, and must load its registers again",
    host: "runs the same VM, and may have cached what the host’s table used to say",
  };
  switch (stage.is) {
    case "sent":
      return `Core ${from} sends an interrupt, an IPI, to core ${to}, which ${reasons[cause]}.`;
    case "received":
      return `Core ${to} takes the interrupt, and puts its own work aside. Core ${from} waits.`;
    case "acknowledged":
      return stage.waiting > 0
        ? `Core ${to} is done, and says so. Core ${from} still waits for ${counted(stage.waiting, "core")}.`
        : `Core ${to} is done, and says so. That was the last answer, so core ${from} can go on.`;
    case "deferred":
      return `Core ${to} ran this address space earlier, but does not now. It gets no IPI, and will flush its entries when it next does.`;
  }
}

export const migrationCalls: Record<Phase, string> = {
  start: "A live migration starts. The host will copy every page while the guest runs on, and note which it writes.",
  round: "The migration goes into another round, for the pages that the guest has written meanwhile.",
  finish: "The migration ends. The host stops the guest, copies what is left, and starts it on the other host.",
};

export function tellHost(event: EventOf<"host">, say: Notation): string {
  switch (event.step) {
    case "compared":
      return event.freed === 0
        ? `The host compares ${counted(event.pages, "page")}, and finds no more that are equal.`
        : `Of ${counted(event.pages, "page")}, ${countText(event.equal)} have equal bytes and can share ${counted(event.frames, "frame")}. That frees ${countText(event.freed)}.`;
    case "unshared":
      return event.copy
        ? `Other pages share this frame, so the host copies it to ${say.address("hPA", event.copy)} for this one alone.`
        : "No other page shares this frame any more, so it needs no copy, and becomes writable again.";
    case "logged":
      return `The host notes ${say.address("gPA", event.page)} as dirty, for the next round. Further writes to it need no exit.`;
    case "log-drained":
      return `The hypervisor takes ${counted(event.pages, "address", "addresses")} out of the log that the hardware has kept.`;
    case "copied": {
      const pages = counted(event.pages, "page");
      return {
        start: `The host copies all ${pages} to the other host.`,
        round: `Round ${event.round} copies ${pages} again.`,
        finish: `The guest stands still while the host copies the last ${pages}. This is the downtime.`,
      }[event.phase];
    }
  }
}
