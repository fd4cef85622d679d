import type { EventOf, EventsOf } from "../../engine/events.ts";
import { counted } from "../../engine/quantities.ts";

function tellSample({ instructions, misses, faults }: EventOf<"sample">): string {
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

function tellRule({ rule, fires }: EventOf<"rule">): string {
  const { looksFor, asks } = rules[rule - 1] as (typeof rules)[number];
  if (!fires) return `Rule ${rule} looks for ${looksFor}. It does not apply.`;
  return `Rule ${rule} finds ${looksFor}, and so ${asks === "stay" ? "keeps the present mode" : `asks for ${asks} paging`}.`;
}

function tellPagingMode(shadow: boolean): string {
  return shadow
    ? "The VM now runs under shadow paging. Its shadow table starts empty, so every page will exit once to refill it."
    : "The VM now runs under nested paging, and its shadow table is destroyed.";
}

export function dspSentence(event: EventsOf<"dsp">): string {
  if (event.step === "sample") return tellSample(event);
  return event.step === "rule" ? tellRule(event) : tellPagingMode(event.shadow);
}
