import { type ReactElement, useEffect, useLayoutEffect, useState } from "react";
import type { Sought } from "../engine/generated.ts";
import { useWalk } from "./context.ts";
import { isFirst, isLast, moves } from "./moves.ts";
import { Scrubber } from "./Scrubber.tsx";

const speeds = [0.5, 1, 2, 4, 10];
const millisecondsPerStep = 1400;

interface Props {
  playing: boolean;
  setPlaying(playing: boolean): void;
}

export function Transport({ playing, setPlaying }: Props): ReactElement {
  const { store, snapshot, overview, trouble, say } = useWalk();
  const [speed, setSpeed] = useState(1);
  const [atStart, atEnd] = [isFirst(snapshot), isLast(snapshot, overview)];

  useEffect(() => {
    if (!playing) return undefined;
    if (isLast(snapshot, overview) || trouble) return setPlaying(false);
    const timer = setTimeout(() => store.move(moves.nextStep), millisecondsPerStep / speed);
    return () => clearTimeout(timer);
  }, [playing, snapshot, overview, trouble, speed, store, setPlaying]);
  useLayoutEffect(() => {
    document.documentElement.style.setProperty("--travel", `${800 / (playing ? Math.max(1, speed) : 1)}ms`);
  }, [playing, speed]);

  const soughts: Sought[] = ["miss", "fault", "exit", ...(snapshot.detail && !say.emulated ? ["tick" as const] : [])];
  const togglePlay = async (): Promise<void> => {
    if (atEnd) await store.move(moves.first);
    setPlaying(!playing);
  };
  return (
    <nav className="transport" aria-label="Timeline">
      <button
        type="button"
        aria-label="Previous step"
        aria-disabled={atStart}
        onClick={() => store.move(moves.previousStep)}
      >
        ‹ Previous
      </button>
      <button
        type="button"
        className="primary"
        aria-label="Next step"
        aria-disabled={atEnd}
        onClick={() => store.move(moves.nextStep)}
      >
        Next ›
      </button>
      <button type="button" className="play" onClick={togglePlay}>
        {playing ? "Pause" : "Play"}
      </button>
      <select aria-label="Speed" value={speed} onChange={(event) => setSpeed(Number(event.target.value))}>
        {speeds.map((factor) => (
          <option key={factor} value={factor}>{`${factor}×`}</option>
        ))}
      </select>
      <Scrubber />
      <fieldset className="run-to">
        <legend>Run to next</legend>
        <button type="button" onClick={() => store.move(moves.nextWalk)}>
          walk
        </button>
        <button type="button" onClick={() => store.move(moves.nextOperation)}>
          operation
        </button>
        {soughts.map((sought) => (
          <button key={sought} type="button" onClick={() => store.find(sought)}>
            {say.emulated && sought === "exit" ? "signal" : sought}
          </button>
        ))}
      </fieldset>
    </nav>
  );
}
