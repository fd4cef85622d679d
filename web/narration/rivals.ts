// Sentences for Xen, ECPT and ASAP.
import type { Cuckoo, Paravirtual, Prefetch, Validity } from "../engine/generated.ts";
import { counted, countText, type Notation, pageSizeText } from "./notation.ts";

const refusals: Record<Exclude<Validity, "valid">, string> = {
  foreign: "the frame is not this guest’s",
  "writable-table": "it would make a page table writable, and so let the guest change it unchecked",
  "no-table": "it does not point to a checked table of the next level",
};

export function tellParavirtual(event: Paravirtual, say: Notation): string {
  if (event.step === "pin")
    return event.on
      ? "Xen checks the new process’s whole tree once, and pins it. From now on the guest cannot write it."
      : "Xen unpins the process’s tables, which become plain memory again.";
  const update = `the update of the L${event.level} entry`;
  if (event.verdict !== "valid") return `Xen refuses ${update}: ${refusals[event.verdict]}. The entry stays as it was.`;
  return event.frame
    ? `Xen checks ${update}. The frame at ${say.address("hPA", event.frame)} is the guest’s own, and no table becomes writable.`
    : `Xen checks ${update}, and accepts it.`;
}

export function tellPrefetch({ layer, level, serves, physical }: Prefetch, say: Notation): string {
  const purpose = layer === "host" ? ` for ${serves === null ? "the data" : `the guest’s L${serves} table`}` : "";
  return `A range register puts the ${say.level(layer, level)} entry${purpose} at ${say.address("hPA", physical)}. It is prefetched, and nothing waits for that.`;
}

function tellProbes(event: Extract<Cuckoo, { step: "probes" }>, say: Notation): string {
  const { layer, lookups, known, probes, verdict, findsSlots } = event;
  const slots = counted(probes.length, say.virtualized ? `${layer} slot` : "slot");
  if (probes.length === 0)
    return "The cuckoo walk cache knows that nothing is mapped in this section, so no slot is read.";
  if (findsSlots)
    return `The guest has ${counted(lookups, "slot")} to try, each at a gPA. To locate them all, ${slots} ${probes.length === 1 ? "is" : "are"} read at once.`;
  const reading = known
    ? `The cuckoo walk cache narrows it to ${slots}, read at once.`
    : `The cuckoo walk cache cannot say which way or size, so ${slots} are read at once.`;
  if (verdict.is === "page")
    return `${reading} One maps the page at ${say.address(say.output(layer), verdict.address)}.`;
  return `${reading} ${verdict.is === "absent" ? "None maps the page." : "The page’s entry refuses this access."}`;
}

export function tellCuckoo(event: Cuckoo, say: Notation): string {
  const who = `The ${say.actor(event.layer === "host" ? "hypervisor" : "guest")}`;
  const place = "way" in event && `slot ${countText(event.index)} of way ${event.way}`;
  switch (event.step) {
    case "probes":
      return tellProbes(event, say);
    case "write":
      return event.isNewSlot
        ? `No slot has this page’s tag yet. ${who} picks a way, and puts the entry in ${place}.`
        : `${who} finds the page’s tag in ${place}, and ${event.entry === "0x0" ? "clears" : "writes"} its entry there.`;
    case "evict":
      return `Other pages had ${place}. They are pushed out, and must try another of their ways.`;
    case "settle":
      return `The pages that were pushed out move into ${place}.`;
    case "grow":
      return `The table of ${pageSizeText(event.size)} pages is too full. ${who} makes ways of ${countText(event.slots)} slots, and moves nothing yet.`;
    case "migrate":
      return `${who} moves ${counted(event.moved, "slot")} to the larger ways. ${event.done ? "That was the last, so the old ways are freed." : "A pointer says how far it has come."}`;
  }
}
