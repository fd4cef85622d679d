import { layerTones } from "../../draw/scene.ts";
import type { EcptStep } from "../../engine/generated.ts";
import type { DetailsContext, Fact, StepDetails } from "../display.ts";

/** The slot that has the address's tag, and its entry's bits. */
export function slotDetails({ layer, input }: EcptStep, { say, listings }: DetailsContext): StepDetails {
  const listing = listings[layer === "host" ? 1 : 0];
  const row = listing?.rows.find(({ current }) => current);
  const cells = row?.cells.map(
    (cell, column): Fact => [listing?.columns[column] ?? "", typeof cell === "string" ? cell : say.number(cell.value)],
  );
  return {
    title: row ? "The slot with this tag" : "No slot has this tag",
    tone: layerTones[layer],
    facts: [[say.space(say.input(layer)), say.number(input)], ...(cells?.slice(1, 5) ?? [])],
    opens: ["slots", "open all nine"],
    word: row?.word,
    wordMeaning: "One of the slot’s eight entries.",
  };
}
