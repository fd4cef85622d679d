import type { EventsOf } from "../../engine/events.ts";
import type { HostChangeKind, TagCheck, TptRoute } from "../../engine/generated.ts";
import { counted } from "../../engine/quantities.ts";
import type { Notation } from "../../text/notation.ts";
import type { Speaker } from "../../text/sentences.ts";

export function tagPasses({ verdict }: TagCheck): boolean {
  return verdict === "match" || verdict === "device";
}

/** A device's frame, or one beyond the array, has no tag to read. */
export function readsTag({ verdict }: TagCheck): boolean {
  return verdict !== "device" && verdict !== "beyond";
}

function tellTagCheck({ serves, owner, vm, verdict }: TagCheck, say: Notation): string {
  const frame = serves === null ? "The data’s frame" : `The twin ${say.levelName("twin", serves)} table’s frame`;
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

export const protocolSteps = ["TPT off", "frames move", "guest resumes", "twins repaired", "TPT on again"];

function tellProtocol(step: number, change: HostChangeKind): string {
  if (change === "protect")
    return "A twin walk passes the host’s table by, so its writes could not be logged. The hypervisor turns TPT off until the move is over.";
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

const routes: Record<TptRoute, string> = {
  twin: "The access is a user’s, and both TPT-cr3 and the VM’s tag are set, so the hardware walks the twin table.",
  supervisor: "The kernel does not use TPT, so the hardware takes the nested walk from the guest’s root.",
  "no-twin": "TPT-cr3 is zero, as this process has no twin table. The hardware takes the nested walk.",
  "tag-zero": "The hypervisor has set the VM’s tag to zero, which turns TPT off. The hardware takes the nested walk.",
};

export function tptSentence(event: EventsOf<"tpt">, say: Notation): string {
  switch (event.step) {
    case "route":
      return routes[event.route];
    case "tag-check":
      return tellTagCheck(event, say);
    case "retagged":
      return `The hypervisor gives ${counted(event.pages, "page")} to another VM. The guest unmapped them itself, so TPT stays on.`;
    case "protocol":
      return tellProtocol(event.number, event.change);
  }
}

export function tptActor(event: EventsOf<"tpt">): Speaker {
  if (event.step === "protocol") return event.number === 3 || event.number === 4 ? "guest" : "hypervisor";
  return event.step === "retagged" ? "hypervisor" : "hardware";
}
