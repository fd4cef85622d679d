import { type ReactElement, useEffect, useLayoutEffect } from "react";
import type { StepKind } from "../../../lib/engine/generated.ts";
import { isFirst, isLast, moves } from "../../state/moves.ts";
import { useNotation, useOverview, useSession, useSnapshot } from "../../state/session.ts";
import { move, runTo } from "../../state/stepping.ts";
import { useWalkScreen } from "../../state/walk.ts";
import type { MenuItem } from "../../ui/Menu.tsx";
import { Menu, MenuItems } from "../../ui/Menu.tsx";
import { Scrubber } from "./Scrubber.tsx";

const speeds = [0.5, 1, 2, 4, 10];
const millisecondsPerStep = 1400;

const kindKeys: Record<StepKind, string> = { miss: "M", fault: "F", exit: "X", tick: "T" };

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

  const kinds: StepKind[] = [
    "miss",
    "fault",
    ...(say.virtualized ? ["exit" as const] : []),
    ...(snapshot.detail && !say.emulated ? ["tick" as const] : []),
  ];
  const togglePlay = async (): Promise<void> => {
    if (atEnd) await move(moves.first);
    setPlaying(!playing);
  };
  return (
    <nav className="transport" aria-label="Timeline">
      <button type="button" aria-label="Back a step" aria-disabled={atStart} onClick={() => move(moves.previousStep)}>
        ‹ Back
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
      {playing ? (
        <button type="button" className="play" onClick={togglePlay}>
          Pause
        </button>
      ) : (
        <Menu name="Play" items={[["Play from here", togglePlay, "Space"]]}>
          <label className="ticked">
            Speed
            <select value={speed} onChange={(event) => useWalkScreen.setState({ speed: Number(event.target.value) })}>
              {speeds.map((factor) => (
                <option key={factor} value={factor}>{`${factor}×`}</option>
              ))}
            </select>
          </label>
          <MenuItems
            heading="Run to"
            items={[
              ["Next walk", () => move(moves.nextWalk), "Shift →"],
              ["Next operation", () => move(moves.nextOperation), "]"],
              ...kinds.map(
                (kind): MenuItem => [
                  `Next ${say.emulated && kind === "exit" ? "signal" : kind}`,
                  () => runTo(kind),
                  kindKeys[kind],
                ],
              ),
            ]}
          />
        </Menu>
      )}
      <Scrubber />
    </nav>
  );
}
