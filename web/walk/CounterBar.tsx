import type { ReactElement } from "react";
import type { Counters, Snapshot, Structure } from "../engine/generated.ts";
import { compactText } from "../narration/notation.ts";
import { counterTerms } from "../narration/terms.ts";
import { walkTally } from "../stage/attempt.ts";
import { useWalk } from "./context.ts";

export function CounterBar(): ReactElement {
  const { snapshot, say, inspect } = useWalk();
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
  const { inspect, inspection } = useWalk();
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

/** "1 failed + 4" while an access is being retried; otherwise the split by table. */
export function referenceDetail(snapshot: Snapshot): string {
  const { failed, walking } = walkTally(snapshot);
  if (failed > 0) return `now ${failed} failed${walking > 0 ? ` + ${walking}` : ""}`;
  const parts = Object.entries({ ...snapshot.breakdowns.references, tags: snapshot.counters.tagChecks }).filter(
    ([, count]) => count > 0,
  );
  const texts = parts.length > 1 ? parts.map(([layer, count]) => `${compactText(count, 1e4, 3)} ${layer}`) : [];
  return texts.length > 3 ? [texts.slice(0, 2).join(", "), texts.slice(2).join(", ")].join("\n") : texts.join("\n");
}
