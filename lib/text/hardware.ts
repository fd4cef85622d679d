// Sentences for what the hardware does.
import type { EventOf } from "../engine/events.ts";
import type { EntryRead, Outcome } from "../engine/generated.ts";
import { counted, pageSizeText } from "../engine/quantities.ts";
import { isPhysical, type Notation } from "./notation.ts";
import { cacheNames, faultNames } from "./terms.ts";

const verbs = { read: "reads", write: "writes", execute: "fetches" };

export function tellAccess({ access, address, bytes, mode }: EventOf<"access">, say: Notation): string {
  const who = mode === "user" ? "The program" : "The kernel";
  const preposition = access === "write" ? "to" : "from";
  const goal = say.virtualized ? "a host-physical address" : "a physical address";
  return `${who} ${verbs[access]} ${counted(bytes, "byte")} ${preposition} ${say.address("gVA", address)}. Memory needs ${goal}.`;
}

export function tellLookup({ verdict, retry }: EventOf<"tlb-lookup">, say: Notation): string {
  switch (verdict.is) {
    case "miss":
      return retry
        ? "The access is tried again. The TLB still lacks the page, so a new walk starts."
        : `The TLB has no entry for this ${say.emulated ? "hVA, so the hardware must walk the host’s" : "page, so the hardware must walk the"} tables.`;
    case "hit": {
      const which = verdict.level === 1 ? "The TLB" : "A further TLB";
      return `${which} knows this page, and answers with ${say.address("hPA", verdict.physical)}. No table is read.`;
    }
    case "denied":
      return "The TLB knows this page, but its entry does not allow this access. It faults with no walk.";
    case "clean":
      return "The TLB knows this page as clean. The first write walks again, to set the dirty bit.";
  }
}

/** What a host walk is for. */
export function purposeOf(serves: number | null, say: Notation): string {
  return serves === null ? "the data" : `the guest’s ${say.levelName("guest", serves)} table`;
}

export function tellCacheHit({ cache, layer, level, serves, output }: EventOf<"cache-hit">, say: Notation): string {
  const place = say.address("hPA", output);
  if (cache === "nestedTlb")
    return `The nested TLB already knows where ${purposeOf(serves, say)} is, so its whole host walk is skipped.`;
  return `The ${cacheNames[cache]} remembers that the ${say.level(layer, level - 1)} table is at ${place}, so the walk starts there.`;
}

/** What the entries so far no longer allow. */
function withheldBy(rights: string): string | undefined {
  return ["reading", "writing", "executing", "a user’s access"].find((_, place) => rights[place] === "-");
}

export function tellRead(read: EntryRead, say: Notation, hostLevels: number): string {
  const { table, verdict, serves } = read;
  const entry = `${say.level(table.layer, table.level)} entry`;
  const inSoftware = read.by !== "hardware";
  const opening = inSoftware
    ? `The ${say.actor(read.by)} reads the ${entry} in software. It`
    : read.in_register
      ? `The ${entry} is in a register, so it costs no reference. It`
      : `The ${entry}`;
  const forGuest = isPhysical(table.layer) && !say.emulated;
  switch (verdict.is) {
    case "absent":
      return `${opening} is not present, so the walk ends here.`;
    case "malformed":
      return `${opening} has a reserved bit or value set, so the walk ends here.`;
    case "denied":
      return `${opening} maps the page, but the entries on the way do not all allow this access.`;
    case "unmarked":
      return `${opening} maps the page, but lacks an accessed or a dirty bit. This hardware does not set those, and faults.`;
    case "switch":
      return `${opening} has its switch bit set. It points to the guest’s own ${say.levelName("guest", table.level - 1)} table, and the walk goes on nested.`;
    case "table": {
      const next = `${say.levelName(table.layer, table.level - 1)} table`;
      if (inSoftware) return `${opening} points to the ${next}.`;
      if (forGuest) {
        return table.level === hostLevels
          ? `To find ${purposeOf(serves, say)}, the host must translate its gPA. ${opening} points to the ${table.layer} ${next}.`
          : `Still looking for ${purposeOf(serves, say)}. ${opening} points to the ${table.layer} ${next} that maps it.`;
      }
      const withheld = withheldBy(read.rights);
      if (withheld)
        return `${opening} points to the ${next}. From here on ${withheld} is forbidden, whatever the leaf says.`;
      const needsHost = table.layer === "guest" && say.virtualized;
      return `${opening} points to the ${next}${needsHost ? ", but only by its gPA. That must be translated too." : `, at ${say.address("hPA", verdict.address)}.`}`;
    }
    case "page": {
      const size = pageSizeText(verdict.size);
      if (table.layer === "outer" || say.output(table.layer) === "mPA")
        return `${opening} maps a ${size} frame at ${say.address(say.output(table.layer), verdict.address)}.`;
      if (forGuest) return `${opening} maps a ${size} frame. That is where ${purposeOf(serves, say)} really is.`;
      if (table.layer === "guest" && say.virtualized) {
        return `${opening} maps the ${size} page at ${say.address("gPA", verdict.address)}. ${say.emulated ? "Next: where the emulator keeps it." : "The host must translate that too."}`;
      }
      return `${opening} is a leaf: the ${size} page is at ${say.address("hPA", verdict.address)}.`;
    }
  }
}

export function tellFill({ size, guestSize, evicted }: EventOf<"tlb-fill">, say: Notation): string {
  const piece = size < guestSize ? `, as a ${pageSizeText(size)} piece because the host’s page is the smaller` : "";
  const room = evicted
    ? ` ${say.address(say.lookedUp, evicted)} makes room.`
    : piece
      ? ""
      : " The next access to this page needs no walk.";
  return `The TLB keeps the finished translation${piece}.${room}`;
}

export function tellFault(event: EventOf<"fault">, say: Notation): string {
  switch (event.fault) {
    case "general-protection":
      return "The address has bits set that this format cannot translate. That is a general-protection fault, before any walk.";
    case "page-fault": {
      const owner =
        event.layer === "shadow"
          ? "Only the hypervisor can tell whose fault it is."
          : `The ${say.virtualized ? "guest " : ""}OS gets it.`;
      const [code, { blame }] = [say.number(event.errorCode), event];
      if (blame)
        return `The ${say.level("guest", blame.entry.level)} entry ${blame.reason}. That is a page fault, with error code ${code}.`;
      return `The hardware raises a page fault, with error code ${code}. ${owner}`;
    }
    case "nested-page-fault":
      return `The ${event.layer} table ${event.cause === "absent" ? "does not map" : "refuses"} ${say.address(say.input(event.layer ?? "host"), event.guestPhysical)}. This fault is a hypervisor’s; the guest never sees it.`;
    case "tea-fault":
      return `The hardware raises a TEA fault for gTEA ${event.gteaId}. It goes to the hypervisor, never to the guest.`;
    case "tpt-fault":
      return `The hardware raises a TPT fault for ${say.address("hPA", event.hostPhysical)}. It goes to the hypervisor, never to the guest.`;
    case "ept-misconfiguration":
      if (event.blame)
        return `The ${say.level("host", event.blame.entry.level)} entry ${event.blame.reason}. That is an EPT misconfiguration.`;
      return `A host entry for ${say.address("gPA", event.guestPhysical)} is illegal. That is an EPT misconfiguration.`;
  }
}

export function tellDone({ access, outcome }: EventOf<"done">, say: Notation): string {
  if ("fault" in outcome)
    return `The access does not complete: it ends in ${endingOf(outcome, say)}. The program goes on.`;
  const holds = access === "write" ? "now holds" : "holds";
  return `The ${access === "execute" ? "fetch" : access} completes at ${say.address("hPA", outcome.physical)}, which ${holds} ${say.number(outcome.value)}.`;
}

export function endingOf(outcome: Outcome, say: Notation): string {
  if (!("fault" in outcome)) return say.address("hPA", outcome.physical);
  return `${outcome.fault === "ept-misconfiguration" ? "an" : "a"} ${faultNames[outcome.fault]}`;
}
