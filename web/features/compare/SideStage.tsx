import { type ReactElement, useState } from "react";
import { currentEvent } from "../../../lib/draw/attempt.ts";
import { palettes } from "../../../lib/draw/palette.ts";
import type { Counters } from "../../../lib/engine/generated.ts";
import { compactText } from "../../../lib/engine/quantities.ts";
import { actorOf, narrate } from "../../../lib/schemes/registry.ts";
import { Stage } from "../../../lib/schemes/Stage.tsx";
import { notationFor } from "../../../lib/text/notation.ts";
import { actorName } from "../../../lib/text/sentences.ts";
import { counterTerms } from "../../../lib/text/terms.ts";
import { usePreferences, useTheme } from "../../state/preferences.ts";
import { Loading } from "../../ui/Loading.tsx";
import { Picker } from "../../ui/Picker.tsx";
import type { Stopped } from "./lockstep.ts";

interface Props {
  side: string;
  lane: Stopped;
  labels: string[];
  choose(label: string): void;
  open(): void;
}

/** One lane's own picture, beside another's. Its entries and structures open in Walk. */
export function SideStage({ side, lane: { label, info, snapshot }, labels, choose, open }: Props): ReactElement {
  const theme = useTheme();
  const radix = usePreferences((state) => state.radix);
  const [policyPinned, setPolicyPinned] = useState(false);
  const [say, event] = [notationFor(info, radix), currentEvent(snapshot)];
  const shown: (keyof Counters)[] = ["references", "tlbMisses", info.emulated ? "signals" : "vmExits", "cycles"];
  return (
    <section className="card side-stage" aria-label={`${side} stage`}>
      <div className="toolbar">
        <Picker name={`${side} lane`} value={label} choices={labels.map((label) => [label, label])} onChange={choose} />
        <span className="description">{`Step ${snapshot.position.event + 1} of ${snapshot.eventCount}`}</span>
        <button type="button" className="pushed" onClick={open}>
          Open in Walk
        </button>
      </div>
      <Loading key={info.scheme}>
        <Stage
          snapshot={snapshot}
          lane={info}
          say={say}
          palette={palettes[theme]}
          policyPinned={policyPinned}
          onChoose={(choice) => ("policyPinned" in choice ? setPolicyPinned(choice.policyPinned) : open())}
        />
      </Loading>
      <div aria-live="polite" aria-atomic="true">
        <h2 className="eyebrow">{actorName(actorOf(event, info), say)}</h2>
        <p className="sentence">{narrate(event, info, say)}</p>
      </div>
      <div className="counter-bar">
        {shown.map((name) => (
          <div key={name} className="card counter">
            {counterTerms[name][0]}
            <strong>{compactText(snapshot.counters[name], 1e6)}</strong>
          </div>
        ))}
      </div>
    </section>
  );
}
