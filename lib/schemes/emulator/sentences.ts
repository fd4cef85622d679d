import type { EventOf, SharedEvent } from "../../engine/events.ts";
import type { EmulatorStep, Handover, LaneInfo, SignalCause } from "../../engine/generated.ts";
import { counted } from "../../engine/quantities.ts";
import type { Notation } from "../../text/notation.ts";

export function emulatorSentence(event: EmulatorStep, say: Notation, { scheme }: LaneInfo): string {
  // ESPT's kernel module does the work that HSPT asks of mmap.
  const embedded = scheme === "espt";
  switch (event.step) {
    case "soft-lookup":
      return event.found
        ? `Translated code finds the page in entry ${say.number(event.index)} of the software TLB, and makes ${say.address("hVA", event.found)} of it.`
        : `Entry ${say.number(event.index)} of the software TLB cannot serve this access, so translated code calls the slow path.`;
    case "soft-fill":
      return `Entry ${say.number(event.index)} now maps the page to ${say.address("hVA", event.page)}.${event.evicted ? ` It held ${say.address("gVA", event.evicted)} before.` : ""} The real access can go ahead.`;
    case "soft-flush":
      return `The software TLB forgets ${event.page ? say.address("gVA", event.page) : "everything, as it has no ASIDs"}, which drops ${counted(event.dropped, "entry", "entries")}.`;
    case "mmt":
      return event.found
        ? `The memory mapping table puts ${say.address("gPA", event.address)} at ${say.address("hVA", event.found)}, in the emulator’s mapping of guest RAM.`
        : `The memory mapping table has no block of RAM for ${say.address("gPA", event.address)}.`;
    case "rebase":
      return event.base === "0x0"
        ? "Translated code uses the gVA as it is: the embedded table mirrors the guest at the same addresses."
        : `Translated code adds the base of the ${embedded ? "supervisor’s half" : "window"}, ${say.number(event.base)}, and accesses ${say.address("hVA", event.sum)}.`;
    case "signal":
      return `The host’s kernel sends SIGSEGV. ${signalCauses[event.cause]} The emulator’s handler walks the guest’s table.`;
    case "slow-path":
      return `The kernel module cannot deliver a guest’s own fault. It sends the access to the software MMU, whose ${event.instructions} instructions raise it.`;
    case "mmap":
      return embedded
        ? `The kernel module writes an entry for ${say.address("hVA", event.page)} in the embedded table, with the frame that guest RAM has.`
        : `The handler mmaps ${say.address("hVA", event.page)} as “${event.rights.replaceAll("-", "").replace("u", "")}” onto file page ${say.number(event.filePage)}, which guest RAM maps too.`;
    case "unmap": {
      const mirror = `${embedded ? "embedded table" : "window"} ${event.window}`;
      const what = event.page ? `${say.address("gVA", event.page)} in ${mirror}` : `all of ${mirror}`;
      return `${embedded ? `The kernel module clears ${what}` : `The emulator remaps ${what} to PROT_NONE`}, which drops ${counted(event.entries, "entry", "entries")}.`;
    }
    case "window":
      return embedded
        ? `The kernel module swaps in ${event.handover.how === "kept" ? "this process’s" : "an empty"} embedded table, and flushes its addresses from the hardware’s TLB.`
        : tellHandover(event.handover, event.window, event.asid);
    case "record":
      return event.emptied
        ? "The prefill record is full, so it is emptied. This page is the first of the new record."
        : `The page joins the process’s prefill record, which now has ${counted(event.pages, "page")}.`;
    case "prefill":
      return `Prefill walks the guest’s table for the ${counted(event.recorded, "recorded page")}, and maps ${event.mapped === event.recorded ? "each" : event.mapped} with no signal.`;
    case "page-in":
      return `The host’s kernel brings back the page of guest RAM at ${say.address("hVA", event.address)}, which it had reclaimed.`;
  }
}

const signalCauses: Record<SignalCause, string> = {
  firstTouch: "This page has not been mirrored yet.",
  permissions: "The mirror has fewer rights than the access needs.",
  guestFault: "Whose fault it is, nobody knows yet.",
};

function tellHandover(handover: Handover, window: number, asid: number): string {
  switch (handover.how) {
    case "kept":
      return `ASID ${asid} still has window ${window}, with its pages. Only the base that translated code adds must change.`;
    case "unused":
      return `ASID ${asid} gets window ${window}, which nobody is using.`;
    case "taken":
      return `No window is free, so ASID ${asid} takes window ${window} from ASID ${handover.from}. Of those with a window, that one ran least recently.`;
  }
}

function tellEmulatedFault(event: EventOf<"fault">, say: Notation): string {
  if ("guestPhysical" in event)
    return `The guest has no RAM at ${say.address("gPA", event.guestPhysical)}, so the emulator gives the access up.`;
  if (event.fault !== "page-fault")
    return "The address has bits set that the guest’s format cannot translate, so the emulator raises a fault.";
  return event.layer === "host"
    ? `The host’s MMU raises a page fault, with error code ${say.number(event.errorCode)}. The host’s kernel gets it, and not the guest.`
    : `The emulator raises the page fault that the guest’s own MMU would, with code ${say.number(event.errorCode)}.`;
}

export function rewordForEmulator(event: SharedEvent, say: Notation): string | undefined {
  if (event.kind === "root-switch")
    return `The emulator notes the guest’s new root, ${say.address("gPA", event.root)}, and ASID ${event.asid}. No real register changes.`;
  return event.kind === "fault" ? tellEmulatedFault(event, say) : undefined;
}
