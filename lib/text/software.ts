// Sentences for what the guest OS and the hypervisor do.

import type { EventOf } from "../engine/events.ts";
import type { Architecture, Call, ExitReason, Handling } from "../engine/generated.ts";
import { bytesText, counted, pageSizeText } from "../engine/quantities.ts";
import { migrationCalls } from "./machine.ts";
import type { Notation } from "./notation.ts";

const invalidators: Partial<Record<Architecture, string>> = {
  armv7: "TLBIMVA",
  aarch64: "TLBI VAE1",
  "risc-v": "SFENCE.VMA",
};

export function tellCall(call: Call, say: Notation, architecture: Architecture): string {
  const os = `The ${say.actor("guest")}`;
  const range = "bytes" in call ? `${bytesText(call.bytes)} from ${say.address("gVA", call.address)}` : "";
  switch (call.op) {
    case "map":
      return `${os} adds the region “${call.name}”: ${range}. ${call.populate ? "It maps every page now." : "Pages arrive when they are touched."}`;
    case "resize":
      return `${os} ${call.to < call.from ? "shrinks" : "grows"} the region “${call.name}” from ${bytesText(call.from)} to ${bytesText(call.to)}.`;
    case "promote":
      return `${os} copies the pages around ${say.address("gVA", call.address)} into one huge page.`;
    case "demote":
      return `${os} splits the huge page at ${say.address("gVA", call.address)} into smaller ones, on the same frames.`;
    case "unmap":
      return `${os} unmaps ${range}. It clears the entries, then invalidates them.`;
    case "protect":
      return `${os} sets ${range} to “${call.rights.replaceAll("-", "") || "none"}”. It rewrites the entries, then invalidates them.`;
    case "switch":
      return `${os} switches to the process “${call.process}”.`;
    case "fork":
      return `${os} forks “${call.process}”. Both processes share each frame, read-only, until one of them writes.`;
    case "exit":
      return `The process “${call.process}” exits, and the ${say.actor("guest")} takes its tables apart.`;
    case "invalidate":
      return `${os} executes ${invalidators[architecture] ?? "INVLPG"} for ${say.address("gVA", call.address)}.`;
    case "flush":
      return `${os} flushes the running process’s translations.`;
    case "set-entry":
      return `${os} stores to one entry for ${say.address("gVA", call.address)}, and invalidates nothing.`;
    case "compute":
      return `The program computes for ${counted(call.instructions, "instruction")}, and touches no new memory.`;
    case "tick":
      return call.automatic
        ? "The machine’s interval has passed, so its timer ticks."
        : "The timer ticks, which ends a policy interval.";
    case "enable":
      return `The scheme is turned ${call.on ? "on" : "off"} for ${call.process === null ? "the running process" : `“${call.process}”`}.`;
    case "reclaim":
      return "The host is short of memory, and takes some of the guest’s frames without asking.";
    case "balloon":
      return `The balloon driver asks for memory, so the ${say.actor("guest")} gives up its pages in ${range}.`;
    case "migrate":
      return call.phase
        ? migrationCalls[call.phase]
        : "The VM moves to another host, where each of its pages lands in a different frame.";
    case "merge":
      return "The host looks through the pages of all its VMs for any with equal bytes.";
    case "idle":
      return "The core goes idle. Its TLB keeps what it holds.";
    case "clear-caches":
      return "Every TLB and walk cache is emptied, free of charge. The tables stay as they are.";
    case "reset-counters":
      return "The counters go back to zero. Nothing else changes.";
  }
}

const exitCauses: Record<ExitReason, string> = {
  fill: "the shadow table lacks an entry that this walk needs",
  dirty: "the page is shadowed read-only, so that the hypervisor can set the guest’s dirty bit",
  inject: "the hypervisor must look at the guest’s table to see whose fault this is",
  tableWrite: "the guest wrote to a table that is write-protected, so the hypervisor must do it instead",
  unsync: "the guest wrote to a leaf table that is write-protected",
  switch: "the hypervisor must load the new process’s root registers",
  invalidate: "the hypervisor traps an invalidation, to keep the shadow table true",
  flush: "the hypervisor traps a flush, to keep the shadow table true",
  backing: "this guest frame has no host frame, so the hypervisor must find one",
  modeSwitch: "the hypervisor changes how addresses are translated",
  tptFault: "the guest tried to reach a frame that is not its own. The access never completes",
  hypercall: "the guest calls the hypervisor",
  hostAction: "the hypervisor stops it to work on its memory",
  teaFault: "the guest’s register points outside its own TEAs. Nothing is read, and the access never completes",
  forward: "every exit goes to the outer hypervisor first, even one that is the inner one’s to handle",
  resume: "the inner hypervisor resumes its guest, which only the outer one can really do",
  cascade: "only the outer hypervisor has contiguous real memory to give, so the inner one passes the hypercall on",
  sendIpi: "the guest writes to its interrupt controller, which only the hypervisor can really do",
  receiveIpi: "an interrupt arrives, and the hypervisor gets it first",
  vmSwitch: "the hypervisor gives this core to another VM",
  writeProtected: "the host has made this page read-only, so that it hears of the write",
  logFull: "the hardware has logged 512 written pages, and its log has room for no more",
  hostFault: "the host’s table refuses the access, and the hypervisor has no way to mend that",
};

/** Under two hypervisors, these are about the host's table and its fold. */
const outerExitCauses: Partial<Record<ExitReason, string>> = {
  fill: "the folded table lacks an entry, which the outer hypervisor must make from the other two",
  dirty: "the page is folded read-only, so that the outer hypervisor can set the inner one’s dirty bit",
  tableWrite: "the inner hypervisor wrote to its table, which is write-protected to keep the folded one true",
  flush: "the outer hypervisor traps the inner one’s INVEPT",
  backing: "a frame of the inner hypervisor’s has no real frame, so the outer one must find one",
};

export function tellExit(reason: ExitReason, depth: number): string {
  return `The VM exits: ${(depth > 1 && outerExitCauses[reason]) || exitCauses[reason]}.`;
}

const handlings: Record<Handling, string> = {
  allocate: "finds the address in a region whose page is not mapped yet, and allocates a frame",
  restore: "finds that the entry still holds its frame, and makes it present again",
  "copy-on-write": "finds a write to a frame shared since a fork, and gives this process its own copy",
  reuse: "finds that nobody else shares this frame any more, and makes it writable again",
  "set-flags": "finds that the entry only lacks its accessed or its dirty bit, and sets that itself",
  spurious: "finds that its tables allow the access. A cached copy was stale, so a retry will do",
  "no-region": "finds no region at this address. On Unix this is a segmentation fault",
  forbidden: "finds that the region does not allow this access. On Unix this is a segmentation fault",
  "kernel-fetch": "finds that the kernel has tried to run a user’s page, which this architecture forbids",
  "repair-twin": "finds that it has mapped this page, and that the entry with its host address is out of date",
  "bring-in": "finds that the page is not in memory, and brings it into the next free frame",
  "swap-in": "finds that it has evicted this page, and must bring it back from its swap slot",
  "no-free-frame": "finds that the page is not in memory, but has no free frame left for it",
  tampered: "finds an entry that it did not write that way, and reports the fault",
};

export function tellHandler(handling: Handling, say: Notation): string {
  return `The ${say.actor("guest")} ${handlings[handling]}.`;
}

export function tellWrite({ by, table, verdict, old, new: value }: EventOf<"table-write">, say: Notation): string {
  const entry = `${say.level(table.layer, table.level)} entry`;
  if (by === "experimenter") {
    return `The ${entry} changes from ${say.number(old)} to ${say.number(value)}, behind everyone’s back. No cache hears of it.`;
  }
  const [who, space] = [`The ${say.actor(by)}`, say.output(table.layer)];
  switch (verdict.is) {
    case "table":
      return `${who} points the ${entry} at the ${say.levelName(table.layer, table.level - 1)} table at ${say.address(space, verdict.address)}.`;
    case "switch":
      return `${who} sets the switch bit in the ${entry}, and points it at the guest’s own ${say.levelName("guest", table.level - 1)} table.`;
    case "page":
      if (table.layer === "twin" && by === "guest")
        return `${who} writes the ${entry} too. Its address map puts the page at ${say.address("hPA", verdict.address)}.`;
      return `${who} ${old === "0x0" ? "writes" : "rewrites"} the ${entry}, which maps ${pageSizeText(verdict.size)} at ${say.address(space, verdict.address)}.`;
    case "absent":
      return table.layer === "shadow" || table.layer === "folded"
        ? `${who} drops the ${entry}, which is no longer true. A later miss fills it again.`
        : `${who} makes the ${entry} not present.`;
    default:
      return `${who} writes ${say.number(value)} to the ${entry}, which no walk will accept.`;
  }
}

export function tellProtection({ layer, on, tables }: EventOf<"protection">): string {
  return on
    ? `The ${layer === "host" ? "outer " : ""}hypervisor write-protects ${counted(tables, `${layer} table`)}, so that it hears of any change to what it has copied.`
    : "The hypervisor lets the guest write this table freely. Its shadow may be stale until the guest invalidates.";
}

export function tellInvalidation(event: EventOf<"invalidate">, say: Notation): string {
  const dropped = counted(event.dropped, "entry", "entries");
  switch (event.scope) {
    case "page":
      return `The TLB forgets ${say.address("gVA", event.address)}, which drops ${dropped}. The walk cache forgets this whole process.`;
    case "page-of":
      return `The TLB forgets ${say.address("gVA", event.address)} for ASID ${event.asid}, which is not running here. That drops ${dropped}.`;
    case "space":
      return `The TLB and the walk cache forget this process, which drops ${dropped}. Global pages stay.`;
    case "everything":
      return `The TLB and the walk cache forget everything, which drops ${dropped}.`;
  }
}

export function tellFramesMoved({ change, pages, dropped }: EventOf<"frames-moved">): string {
  if (pages === 0)
    return change === "protect"
      ? "No page is left to watch anew."
      : "No whole host page here has a frame, so the host has nothing to take.";
  const taken = `The host has taken ${counted(pages, "frame")}`;
  const done = {
    reclaim: taken,
    balloon: taken,
    migrate: `Each of ${counted(pages, "page")} has a new frame`,
    merge: `The host has freed ${counted(pages, "frame")} of this VM’s, for shared ones`,
    unshare: "The page has a frame to itself",
    protect: `The host will hear of the next write to each of ${counted(pages, "page")}`,
  }[change];
  return `${done}. The hypervisor empties every translation cache, which drops ${counted(dropped, "TLB entry", "TLB entries")}.`;
}

export function tellUpdate({ by, layer, entries }: EventOf<"tables-updated">, say: Notation): string {
  const whose = say.virtualized ? `${say.layer(layer)} ` : "";
  return `The ${say.actor(by)} writes ${counted(entries, `${whose}entry`, `${whose}entries`)} at once.`;
}
