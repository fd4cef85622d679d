import { type ReactElement, useEffect, useLayoutEffect } from "react";
import type { StepKind } from "../../../lib/engine/generated.ts";
import { isFirst, isLast, moves } from "../../state/moves.ts";
import { useNotation, useOverview, useSession, useSnapshot } from "../../state/session.ts";
import { move, runTo } from "../../state/stepping.ts";
import { useWalkScreen } from "../../state/walk.ts";
import { Scrubber } from "./Scrubber.tsx";

const speeds = [0.5, 1, 2, 4, 10];
const millisecondsPerStep = 1400;

function setPlaying(playing: boolean): void {
  useWalkScreen.setState({ playing });
}

export function Transport(): ReactElement {
  const snapshot = useSnapshot();
  const overview = useOverview();
  const failure = useSession((state) => state.failure);
  const say = useNotation();
  const playing = useWalkScreen((state) => state.playing);
  const speed = useWalkScreen((state) => state.speed);
  const [atStart, atEnd] = [isFirst(snapshot), isLast(snapshot, overview)];

  useEffect(() => {
    if (!playing) return undefined;
    if (isLast(snapshot, overview) || failure) return setPlaying(false);
    const timer = setTimeout(() => move(moves.nextStep), millisecondsPerStep / speed);
    return () => clearTimeout(timer);
  }, [playing, snapshot, overview, failure, speed]);
  useLayoutEffect(() => {
    document.documentElement.style.setProperty("--travel", `${800 / (playing ? Math.max(1, speed) : 1)}ms`);
  }, [playing, speed]);

  const kinds: StepKind[] = ["miss", "fault", "exit", ...(snapshot.detail && !say.emulated ? ["tick" as const] : [])];
  const togglePlay = async (): Promise<void> => {
    if (atEnd) await move(moves.first);
    setPlaying(!playing);
  };
  return (
    <nav className="transport" aria-label="Timeline">
      <button type="button" aria-label="Previous step" aria-disabled={atStart} onClick={() => move(moves.previousStep)}>
        ‹ Previous
      </button>
      <button
        type="button"
        className="primary"
        aria-label="Next step"
        aria-disabled={atEnd}
        onClick={() => move(moves.nextStep)}
      >
        Next ›
      </button>
      <button type="button" className="play" onClick={togglePlay}>
        {playing ? "Pause" : "Play"}
      </button>
      <select
        aria-label="Speed"
        value={speed}
        onChange={(event) => useWalkScreen.setState({ speed: Number(event.target.value) })}
      >
        {speeds.map((factor) => (
          <option key={factor} value={factor}>{`${factor}×`}</option>
        ))}
      </select>
      <Scrubber />
      <fieldset className="run-to">
        <legend>Run to next</legend>
        <button type="button" onClick={() => move(moves.nextWalk)}>
          walk
        </button>
        <button type="button" onClick={() => move(moves.nextOperation)}>
          operation
        </button>
        {kinds.map((kind) => (
          <button key={kind} type="button" onClick={() => runTo(kind)}>
            {say.emulated && kind === "exit" ? "signal" : kind}
          </button>
        ))}
      </fieldset>
    </nav>
  );
}
