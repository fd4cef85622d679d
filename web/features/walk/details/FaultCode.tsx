import type { ReactElement } from "react";
import { useCallback } from "react";
import { layerTones } from "../../../../lib/draw/scene.ts";
import type { Blame, Fault } from "../../../../lib/engine/generated.ts";
import { codeLayout } from "../../../../lib/text/fault-codes.ts";
import { bitsOf } from "../../../../lib/text/notation.ts";
import { useAnswer } from "../../../state/answers.ts";
import { useNotation, useOverview } from "../../../state/session.ts";
import { walkEngine } from "../../../state/walk-engine.ts";
import { Bits } from "./Bits.tsx";
import { ProgramList } from "./ProgramList.tsx";

interface Props {
  fault: Fault;
  /** It is the fault of an emulator's own process. */
  byHost?: boolean;
  blame?: Blame | null;
}

function GuiltyEntry({ blame: { entry: table, bits } }: { blame: Blame }): ReactElement | null {
  const say = useNotation();
  const entry = useAnswer(useCallback(async () => (await walkEngine()).engine.entry(table), [table]));
  if (!entry) return null;
  const meaning = `The ${say.level(table.layer, table.level)} entry is ${say.number(entry.word.value)}.`;
  return <Bits word={entry.word} tone={layerTones[table.layer]} meaning={meaning} guilty={BigInt(bits)} />;
}

/** The entry at fault, and the fault's code field by field. */
export function FaultCode({ fault, byHost, blame }: Props): ReactElement {
  const overview = useOverview();
  const say = useNotation();
  const nested = fault.fault === "nested-page-fault" && !say.emulated;
  const guilty = blame && <GuiltyEntry blame={blame} />;
  if (fault.fault !== "page-fault" && !nested)
    return guilty ? <div className="details">{guilty}</div> : <ProgramList />;
  const { guest, host } = overview.lane;
  const [name, fields] = codeLayout((((nested || byHost) && host) || guest).architecture, nested);
  const code = "errorCode" in fault ? fault.errorCode : fault.exitInfo;
  // Beside the entry there is room only for the flags that are set.
  const shown = fields.filter(([low, width]) => !guilty || width > 1 || bitsOf(code, low, 1) === 1n);
  return (
    <div className="details scrolls">
      {guilty}
      <div>
        <p className="subheading">
          <strong className="fault">{name}</strong>
          <code>{say.number(code)}</code>
        </p>
        <div className="rows fault">
          {shown.map(([low, width, meanings]) => {
            const value = Number(bitsOf(code, low, width));
            return (
              <div key={low} aria-current={value > 0}>
                <span>{`${width > 1 ? `bits ${low + width - 1}–${low}` : `bit ${low}`} = ${value}`}</span>
                <small>{meanings[value]}</small>
              </div>
            );
          })}
        </div>
      </div>
      {!guilty && <ProgramList described={false} />}
    </div>
  );
}
