import type { ReactElement } from "react";
import { referenceDetail } from "../../lib/draw/references.ts";
import type { Counters, Snapshot } from "../../lib/engine/generated.ts";
import { compactText } from "../../lib/engine/quantities.ts";
import type { Notation } from "../../lib/text/notation.ts";
import { counterTerms } from "../../lib/text/terms.ts";

interface Props {
  snapshot: Snapshot;
  names: (keyof Counters)[];
  say: Notation;
}

export function CounterRow({ snapshot, names, say }: Props): ReactElement {
  const detail = referenceDetail(snapshot).replaceAll("\n", ", ");
  return (
    <div className="counters">
      <dl>
        {names.map((name) => (
          <div key={name} title={counterTerms[name][1]}>
            <dt>{say.counter(name)}</dt>
            <dd data-counter={name}>{compactText(snapshot.counters[name], 1e5)}</dd>
            {name === "references" && <dd className="parts-of">{detail}</dd>}
          </div>
        ))}
      </dl>
    </div>
  );
}
