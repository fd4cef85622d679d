import type { ReactElement } from "react";
import { useEffect, useState } from "react";
import { currentEvent } from "../../../lib/draw/attempt.ts";
import { palettes } from "../../../lib/draw/palette.ts";
import { type Choice, rowsIn } from "../../../lib/draw/scene.ts";
import type { ViewData } from "../../../lib/engine/generated.ts";
import { withOpened } from "../../../lib/engine/views.ts";
import { actorOf, narrate } from "../../../lib/schemes/registry.ts";
import { countersShown } from "../../../lib/text/counters.ts";
import { notationFor } from "../../../lib/text/notation.ts";
import { actorName } from "../../../lib/text/sentences.ts";
import { CounterRow } from "../../panels/CounterRow.tsx";
import { StagePane } from "../../panels/StagePane.tsx";
import { ViewControls } from "../../panels/ViewControls.tsx";
import { usePreferences, useTheme } from "../../state/preferences.ts";
import { changeView, useViewOptions } from "../../state/views.ts";
import { Picker } from "../../ui/Picker.tsx";
import { useSize } from "../../ui/use-size.ts";
import type { Stopped, ViewSource } from "./lockstep.ts";

interface Props {
  side: string;
  lane: Stopped;
  labels: string[];
  /** Asks this lane for a view of its step. */
  viewOf: ViewSource;
  choose(label: string): void;
  open(): void;
}

/** One lane's own picture, beside another's. Its entries and structures open in Walk. */
export function SideStage({ side, lane, labels, viewOf, choose, open }: Props): ReactElement {
  const [theme, options, [pane, size]] = [useTheme(), useViewOptions(), useSize()];
  const radix = usePreferences((state) => state.radix);
  const [policyPinned, setPolicyPinned] = useState(false);
  const [answered, setAnswered] = useState<Stopped & { data?: ViewData }>();
  const rows = size && rowsIn(size);
  useEffect(() => {
    let isWanted = true;
    if (rows && options.view !== "path")
      viewOf(lane.number, { ...options, rows }).then((data) => isWanted && setAnswered({ ...lane, data }));
    return () => {
      isWanted = false;
    };
  }, [lane, options, rows, viewOf]);

  const { label, info, snapshot } = lane;
  const [say, event] = [notationFor(info, radix), currentEvent(snapshot)];
  const shown: typeof answered =
    options.view === "path" ? lane : answered?.data?.view === options.view ? answered : undefined;
  const onChoose = (choice: Choice): void => {
    if ("policyPinned" in choice) setPolicyPinned(choice.policyPinned);
    else if ("open" in choice) changeView((options) => withOpened(options, choice.open));
    else open();
  };
  const scene = shown &&
    size && {
      snapshot: shown.snapshot,
      lane: shown.info,
      data: shown.data,
      say: notationFor(shown.info, radix),
      palette: palettes[theme],
      size,
      policyPinned,
      onChoose,
    };
  return (
    <section className="card side-stage" aria-label={`${side} stage`}>
      <div className="toolbar">
        <Picker name={`${side} lane`} value={label} choices={labels.map((label) => [label, label])} onChange={choose} />
        <span className="description">{`Step ${snapshot.position.event + 1} of ${snapshot.eventCount}`}</span>
        {side === "Right" && scene?.data && <ViewControls data={scene.data} say={scene.say} />}
        <button type="button" className="pushed" onClick={open}>
          Open in Walk
        </button>
      </div>
      <StagePane pane={pane} scene={scene} />
      <div aria-live="polite" aria-atomic="true">
        <h2 className="eyebrow">{actorName(actorOf(event, info), say)}</h2>
        <p className="sentence">{narrate(event, info, say)}</p>
      </div>
      <CounterRow snapshot={snapshot} names={countersShown(info)} say={say} />
    </section>
  );
}
