import { layerTones } from "../../draw/scene.ts";
import type { AsapStep } from "../../engine/generated.ts";
import type { DetailsContext, StepDetails } from "../display.ts";

export function prefetchDetails(
  { layer, level, register, base, index, physical }: AsapStep,
  { say }: DetailsContext,
): StepDetails {
  return {
    title: `Range register ${register}`,
    tone: layerTones[layer],
    opens: ["ranges", "open the ranges"],
    facts: [
      [`base for ${say.levelName(layer, level)}`, say.address("hPA", base)],
      ["entries from the range’s start", say.number(index)],
      ["the entry is at", say.address("hPA", physical)],
    ],
  };
}
