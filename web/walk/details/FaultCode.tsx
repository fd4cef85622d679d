import type { ReactElement } from "react";
import type { Fault } from "../../engine/generated.ts";
import { bitsOf } from "../../narration/notation.ts";
import { useWalk } from "../context.ts";
import { ProgramList } from "./ProgramList.tsx";

/** A bit, and what it means when it is 0 and when it is 1. */
type Legend = [bit: number, clear: string, set: string][];

const pageFault: Legend = [
  [0, "an entry was not present", "the entries were present"],
  [1, "not a write", "a write"],
  [2, "in supervisor mode", "in user mode"],
  [3, "no reserved bit was set", "a reserved bit was set"],
  [4, "not a fetch", "an instruction fetch"],
];

const nptFault: Legend = [
  ...pageFault,
  [32, "not the data’s address", "the data’s address"],
  [33, "not a guest table’s", "a guest table’s"],
];

const eptViolation: Legend = [
  [0, "not a read", "a read"],
  [1, "not a write", "a write"],
  [2, "not a fetch", "an instruction fetch"],
  [3, "not readable", "readable"],
  [4, "not writable", "writable"],
  [5, "not executable", "executable"],
  [7, "the gVA is unknown", "the gVA is known"],
  [8, "a guest table’s address", "the data’s address"],
];

/** The fault's code, bit by bit. */
export function FaultCode({ fault }: { fault: Fault }): ReactElement {
  const { overview, say } = useWalk();
  if (fault.fault !== "page-fault" && fault.fault !== "nested-page-fault") return <ProgramList />;
  const ept = overview.lane.host?.name.startsWith("ept");
  const [name, code, legend] =
    fault.fault === "page-fault"
      ? ["Error code", fault.errorCode, pageFault]
      : [ept ? "Exit qualification" : "Exit information", fault.exitInfo, ept ? eptViolation : nptFault];
  return (
    <div className="details">
      <div>
        <p className="subheading">
          <strong className="fault">{name}</strong>
          <code>{say.number(code)}</code>
        </p>
        <div className="rows fault">
          {legend.map(([bit, clear, set]) => {
            const on = bitsOf(code, bit, 1) === 1n;
            return (
              <div key={bit} aria-current={on}>
                <span>{`bit ${bit} = ${Number(on)}`}</span>
                <small>{on ? set : clear}</small>
              </div>
            );
          })}
        </div>
      </div>
      <ProgramList described={false} />
    </div>
  );
}
