import type { AsapStep } from "../../engine/generated.ts";
import type { Notation } from "../../text/notation.ts";

export function asapSentence({ layer, level, serves, physical }: AsapStep, say: Notation): string {
  const purpose = layer === "host" ? ` for ${serves === null ? "the data" : `the guest’s L${serves} table`}` : "";
  return `A range register puts the ${say.level(layer, level)} entry${purpose} at ${say.address("hPA", physical)}. It is prefetched, and nothing waits for that.`;
}
