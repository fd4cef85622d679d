import { max } from "d3-array";
import { type ReactElement, useEffect, useState } from "react";
import type { Place } from "../../../lib/engine/place.ts";
import { last } from "../../../lib/engine/place.ts";
import { countText } from "../../../lib/engine/quantities.ts";
import { captionsHold } from "../../../lib/scenario/captions.ts";
import { operationLabel, programOf } from "../../../lib/scenario/documents.ts";
import { notationFor } from "../../../lib/text/notation.ts";
import { FailureBanner } from "../../panels/FailureBanner.tsx";
import { AddLane, useLaneSetUp } from "../../panels/LaneControls.tsx";
import { ViewSwitch } from "../../panels/ViewSwitch.tsx";
import { compareAt, useCompare } from "../../state/compare.ts";
import { visit } from "../../state/opening.ts";
import { usePreferences } from "../../state/preferences.ts";
import { useLaneJobs } from "../../state/runs.ts";
import { useOverview, useSource } from "../../state/session.ts";
import { useViewOptions } from "../../state/views.ts";
import { useKeys } from "../../ui/keys.ts";
import { Track, workText } from "../../ui/Track.tsx";
import { LaneTable } from "./LaneTable.tsx";
import { type Stopped, useLockstep } from "./lockstep.ts";
import { SideStage } from "./SideStage.tsx";
import { CyclesAlong, CyclesByCause, Demands, TableMemory } from "./Summaries.tsx";
import "../../ui/styles/charts.css";
import "../../ui/styles/compare.css";

const millisecondsPerStep = 900;

/** Every lane at the same operation. With two stages, they also take its steps together. */
export default function CompareScreen(): ReactElement {
  const source = useSource();
  const overview = useOverview();
  const letterKeys = usePreferences((state) => state.letterKeys);
  const { place, staged } = useCompare();
  const setPlace = (place: Place): void => useCompare.setState({ place });
  const [playing, setPlaying] = useState(false);
  const [setUp, dialog] = useLaneSetUp();
  const { view } = useViewOptions();
  const jobs = useLaneJobs();
  const { lanes, place: arrived, work, viewOf } = useLockstep(jobs, place);

  const stopped = lanes.filter((lane): lane is Stopped => "snapshot" in lane);
  const pair = staged?.flatMap(
    (label, side) => stopped.find((lane) => lane.label === label) ?? stopped[side] ?? stopped.slice(0, 1),
  );
  const lastAction = Math.max(0, overview.actions - 1);
  // Until the stages have arrived, their last step is not known.
  const lastEvent = pair ? (max(pair, (lane) => lane.snapshot.eventCount) ?? last) - 1 : 0;
  const [action, event] = [Math.min(place.action, lastAction), Math.min(place.event, lastEvent)];
  const [atStart, atEnd] = [action === 0 && event === 0, action === lastAction && event === lastEvent];
  const jump = (action: number): void => setPlace({ action, event: pair ? 0 : last });
  const next = (): void =>
    event < lastEvent ? setPlace({ action, event: event + 1 }) : atEnd ? setPlaying(false) : jump(action + 1);
  const previous = (): unknown =>
    atStart || setPlace(event > 0 ? { action, event: event - 1 } : { action: action - 1, event: last });
  const togglePlay = (): void => {
    if (atEnd) jump(0);
    setPlaying(!playing);
  };
  const keys: Record<string, () => unknown> = {
    ArrowRight: next,
    ArrowLeft: previous,
    Home: () => jump(0),
    End: () => jump(lastAction),
    " ": togglePlay,
  };
  useKeys((key) => keys[key], letterKeys);
  useEffect(() => {
    const timer = playing && arrived === place ? setTimeout(next, millisecondsPerStep) : undefined;
    return () => clearTimeout(timer);
  });

  const open = (lane: string): void => {
    visit({ ...source, lane }, { action, event: pair ? event : last });
  };
  const toggleStages = (): void => compareAt(action, { staged: pair ? undefined : ["", ""] });
  const position = `Operation ${countText(action + 1)} of ${countText(lastAction + 1)}`;
  return (
    <>
      <main
        className={`sheet compare ${pair ? "staged" : ""}`}
        data-view={view}
        style={{ "--lanes": lanes.length } as object}
      >
        <FailureBanner />
        <section className="card spanning lockstep" aria-label="Lanes">
          <div className="toolbar">
            <Operation lane={stopped[0]} />
            <button type="button" className="pushed" aria-pressed={pair !== undefined} onClick={toggleStages}>
              Two stages
            </button>
            {pair && <ViewSwitch />}
            <AddLane />
          </div>
          {!pair && <LaneTable lanes={lanes} open={open} setUp={setUp} />}
        </section>
        {pair?.map((lane, side) => (
          <SideStage
            key={side === 0 ? "Left" : "Right"}
            side={side === 0 ? "Left" : "Right"}
            lane={lane}
            viewOf={viewOf}
            labels={stopped.map(({ label }) => label)}
            choose={(label) => useCompare.setState({ staged: pair.map((other) => other.label).with(side, label) })}
            open={() => open(lane.label)}
          />
        )) ?? (
          <>
            <CyclesByCause lanes={stopped} />
            <CyclesAlong jobs={jobs} action={action} jump={jump} />
            <TableMemory lanes={stopped} />
            <Demands lanes={stopped} />
          </>
        )}
        {dialog}
      </main>
      <nav className="transport" aria-label="Timeline">
        <button type="button" aria-label="Back a step" aria-disabled={atStart} onClick={previous}>
          ‹ Back
        </button>
        <button type="button" className="primary" aria-label="Next step" aria-disabled={atEnd} onClick={next}>
          Next ›
        </button>
        <button type="button" className="play" onClick={togglePlay}>
          {playing ? "Pause" : "Play"}
        </button>
        <div className="scrubber">
          <p>
            <span data-place data-settled={arrived === place && action + 1}>
              {position}
            </span>
            {work && (
              <button type="button" className="link" onClick={() => setPlace({ action: 0, event: last, ...arrived })}>
                {`${workText(work)}. Stop`}
              </button>
            )}
          </p>
          <Track value={action} length={lastAction + 1} starts={overview.starts} place={position} onScrub={jump} />
        </div>
      </nav>
    </>
  );
}

/** The access or the call that the lanes are at, with its caption. */
function Operation({ lane }: { lane: Stopped | undefined }): ReactElement {
  const overview = useOverview();
  const radix = usePreferences((state) => state.radix);
  const source = useSource();
  if (!lane) return <p />;
  const { events, position } = lane.snapshot;
  const say = captionsHold(source, overview, lane.label) ? lane.snapshot.say : null;
  const [first, operation] = [events[0], programOf(overview)[position.operation] ?? {}];
  const isPart = ["workload", "trace", "repeat"].includes(String(operation.op).toLowerCase());
  const part =
    first?.kind === "access"
      ? `${first.access} ${notationFor(lane.info, radix).number(first.address)}`
      : first?.kind === "call" && first.op;
  return (
    <p className="operation" aria-live="polite">
      <code>{(isPart && part) || operationLabel(operation)}</code>{" "}
      <span className="description">{say ?? (isPart && `in ${operationLabel(operation)}`)}</span>
    </p>
  );
}
