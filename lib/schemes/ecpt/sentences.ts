import type { EcptStep } from "../../engine/generated.ts";
import { counted, countText, pageSizeText } from "../../engine/quantities.ts";
import type { Notation } from "../../text/notation.ts";

function tellProbes(event: Extract<EcptStep, { step: "probes" }>, say: Notation): string {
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

export function ecptSentence(event: EcptStep, say: Notation): string {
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
