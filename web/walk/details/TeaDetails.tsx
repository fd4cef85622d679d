import { type ReactElement, useCallback } from "react";
import type { Engine } from "../../engine/client.ts";
import type { Layer, TeaIndex, TeaMatch } from "../../engine/generated.ts";
import { bytesText, pageSizeText } from "../../narration/notation.ts";
import { isInRange } from "../../stage/dmt/fetches.ts";
import { layerTones } from "../../stage/scene.ts";
import { useAnswer, useWalk } from "../context.ts";
import { Bits } from "./Bits.tsx";
import { type Fact, Facts } from "./Facts.tsx";

const wordsPerRegister = 4;
const layers: Layer[] = ["guest", "host", "outer"];

/** The comparison of an address with the register that covers it, if one does. */
export function MatchDetails({ match: { layer, input } }: { match: TeaMatch }): ReactElement {
  const { snapshot, overview, say } = useWalk();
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
        ["registers in use", `${registers.length} of ${overview.lane.options.registers}`],
        ["verdict", "not covered"],
      ];
  return (
    <RegisterWord
      layer={layer}
      register={register?.number}
      word={0}
      facts={[[say.space(say.input(layer)), say.number(input)], ...facts]}
    />
  );
}

/** The arithmetic from an address to its entry's. */
export function IndexDetails({ sum }: { sum: TeaIndex }): ReactElement {
  const { say } = useWalk();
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
  return <RegisterWord layer={layer} register={sum.register} word={1} facts={facts} failed={gtea?.passes === false} />;
}

interface Props {
  layer: Layer;
  register: number | undefined;
  word: number;
  facts: (Fact | false)[];
  failed?: boolean;
}

function RegisterWord({ layer, register, word, facts, failed }: Props): ReactElement {
  const { inspect } = useWalk();
  const listings = useAnswer(useCallback((engine: Engine) => engine.list("dmt-register"), []));
  const bits =
    register !== undefined && listings?.[layers.indexOf(layer)]?.rows[register * wordsPerRegister + word]?.word;
  return (
    <div className="details scrolls">
      <div className="neighbours">
        <p className="subheading">
          <strong className={layerTones[layer]}>
            {register === undefined ? "No register" : `Register ${register}`}
          </strong>
          <button type="button" className="link" onClick={() => inspect({ structure: "dmt-register" })}>
            open the registers
          </button>
        </p>
        <Facts tone={failed ? "fault" : layerTones[layer]} facts={facts} />
      </div>
      {bits && <Bits word={bits} tone={layerTones[layer]} meaning={`Word ${word} of the register’s four.`} />}
    </div>
  );
}
