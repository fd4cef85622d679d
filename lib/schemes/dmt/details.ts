import { layerTones } from "../../draw/scene.ts";
import type { EventsOf } from "../../engine/events.ts";
import type { Layer, Listing, TeaIndex, TeaMatch } from "../../engine/generated.ts";
import { bytesText, pageSizeText } from "../../engine/quantities.ts";
import type { DetailsContext, Fact, StepDetails } from "../display.ts";
import { isInRange } from "./fetches.ts";

const wordsPerRegister = 4;
const layers: Layer[] = ["guest", "host", "outer"];

/** The comparison of an address with the register that covers it, if one does. */
function matchDetails({ layer, input }: TeaMatch, { snapshot, lane, say, listings }: DetailsContext): StepDetails {
  const registers =
    snapshot.detail?.scheme === "dmt" ? snapshot.detail.registers.filter((register) => register.layer === layer) : [];
  const register = registers.find((register) => isInRange(register, input));
  const facts: Fact[] = register
    ? [
        ["VMA base", say.number(register.start)],
        ["VMA size", bytesText(Number(register.bytes))],
        ["verdict", register.present ? "covered" : "P is clear"],
      ]
    : [
        ["registers in use", `${registers.length} of ${lane.options.registers}`],
        ["verdict", "not covered"],
      ];
  return {
    ...registerWord(listings, layer, register?.number, 0),
    facts: [[say.space(say.input(layer)), say.number(input)], ...facts],
  };
}

/** The arithmetic from an address to its entry's. */
function indexDetails(sum: TeaIndex, { say, listings }: DetailsContext): StepDetails {
  const { layer, gtea } = sum;
  const facts: (Fact | false)[] = [
    [say.space(say.input(layer)), say.number(sum.input)],
    ["− VMA base", say.number(sum.vmaBase)],
    [`÷ ${pageSizeText(sum.size)} = index`, say.number(sum.index)],
    gtea !== null && [`size of gTEA ${gtea.id}`, bytesText(Number(gtea.bytes))],
    gtea?.passes !== false && [gtea ? "its base" : "TEA base", say.number(sum.base)],
    gtea?.passes === false
      ? ["verdict", "outside the gTEA"]
      : [`entry’s ${say.space(gtea ? "hPA" : say.output(layer))}`, say.number(sum.address)],
  ];
  return { ...registerWord(listings, layer, sum.register, 1), facts, failed: gtea?.passes === false };
}

function registerWord(
  listings: Listing[],
  layer: Layer,
  register: number | undefined,
  word: number,
): Omit<StepDetails, "facts"> {
  const rows = listings[layers.indexOf(layer)]?.rows;
  return {
    title: register === undefined ? "No register" : `Register ${register}`,
    tone: layerTones[layer],
    opens: ["dmt-register", "open the registers"],
    word: register === undefined ? undefined : rows?.[register * wordsPerRegister + word]?.word,
    wordMeaning: `Word ${word} of the register’s four.`,
  };
}

export function teaDetails(event: EventsOf<"dmt">, context: DetailsContext): StepDetails | undefined {
  if (event.step === "tea-match") return matchDetails(event, context);
  return event.step === "tea-index" ? indexDetails(event, context) : undefined;
}
