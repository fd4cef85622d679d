import type { AsapStep } from "../../engine/generated.ts";
import { purposeOf } from "../../text/hardware.ts";
import type { Notation } from "../../text/notation.ts";

export function asapSentence({ layer, level, serves, physical }: AsapStep, say: Notation): string {
  const purpose = layer === "host" ? ` for ${purposeOf(serves, say)}` : "";
  return `A range register puts the ${say.level(layer, level)} entry${purpose} at ${say.address("hPA", physical)}. It is prefetched, and nothing waits for that.`;
}
