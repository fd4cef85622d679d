import type { ReactElement } from "react";
import { referenceDetail } from "../../../lib/draw/references.ts";
import type { Counters, Structure } from "../../../lib/engine/generated.ts";
import { compactText } from "../../../lib/engine/quantities.ts";
import { counterTerms } from "../../../lib/text/terms.ts";
import { useNotation, useSnapshot } from "../../state/session.ts";
import { inspect, useWalkScreen } from "../../state/walk.ts";

export function CounterBar(): ReactElement {
  const snapshot = useSnapshot();
  const say = useNotation();
  const shown: (keyof Counters)[] = [
    "references",
    "tlbMisses",
    "guestFaults",
    say.emulated ? "signals" : "vmExits",
    "cycles",
  ];
  return (
    <section className="counter-bar" aria-label="Counters and structures">
      {shown.map((name) => (
        <button
          key={name}
          type="button"
          className={`card counter ${name}`}
          title={counterTerms[name][1]}
          onClick={() => inspect({ page: name === "cycles" ? "costs" : "counters" })}
        >
          <span>{counterTerms[name][0]}</span>
          <span>
            <strong data-counter={name}>{compactText(snapshot.counters[name], name === "cycles" ? 1e6 : 1e5)}</strong>
            {name === "references" && <small>{referenceDetail(snapshot)}</small>}
          </span>
        </button>
      ))}
      <div className="structures">
        {snapshot.structures.map((structure) => (
          <StructureButton key={structure.id} structure={structure} />
        ))}
        <button type="button" className="card" onClick={() => inspect({ page: "steps" })}>
          All steps
        </button>
      </div>
    </section>
  );
}

function StructureButton({ structure: { id, title, used, capacity } }: { structure: Structure }): ReactElement {
  const inspection = useWalkScreen((state) => state.inspection);
  const open = inspection !== undefined && "structure" in inspection && inspection.structure === id;
  return (
    <button
      type="button"
      className="card"
      aria-pressed={open}
      onClick={() => inspect(open ? undefined : { structure: id })}
    >
      {title} {capacity !== null && <small>{capacity === 0 ? "off" : `${used}/${capacity}`}</small>}
    </button>
  );
}
