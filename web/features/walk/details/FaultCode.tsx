import type { ReactElement } from "react";
import type { Fault } from "../../../../lib/engine/generated.ts";
import { codeLayout } from "../../../../lib/text/fault-codes.ts";
import { bitsOf } from "../../../../lib/text/notation.ts";
import { useNotation, useOverview } from "../../../state/session.ts";
import { ProgramList } from "./ProgramList.tsx";

/** The fault's code, field by field. `byHost` says that it is the fault of an emulator's own process. */
export function FaultCode({ fault, byHost }: { fault: Fault; byHost?: boolean }): ReactElement {
  const overview = useOverview();
  const say = useNotation();
  const nested = fault.fault === "nested-page-fault" && !say.emulated;
  if (fault.fault !== "page-fault" && !nested) return <ProgramList />;
  const { guest, host } = overview.lane;
  const [name, fields] = codeLayout((((nested || byHost) && host) || guest).architecture, nested);
  const code = "errorCode" in fault ? fault.errorCode : fault.exitInfo;
  return (
    <div className="details">
      <div>
        <p className="subheading">
          <strong className="fault">{name}</strong>
          <code>{say.number(code)}</code>
        </p>
        <div className="rows fault">
          {fields.map(([low, width, meanings]) => {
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
      <ProgramList described={false} />
    </div>
  );
}
