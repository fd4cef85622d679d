import { useEffect, useState } from "react";
import { openWalkthrough } from "../../../lib/slides/walkthrough.ts";
import { presentView } from "../../state/navigation.ts";
import { useSession } from "../../state/session.ts";
import { startEngine } from "../../state/workers/client.ts";
import { Playback } from "./playback.ts";

/** The open scenario as a walkthrough, on a core of its own. */
export function usePlayback(everyStep: boolean): Playback {
  const [playback] = useState(() => new Playback());
  useEffect(() => {
    const [state, core] = [useSession.getState(), startEngine()];
    playback.open(
      core.then(({ snapshots }) => openWalkthrough(snapshots, state.source, { view: presentView(), everyStep })),
    );
    return () => void core.then((started) => started.stop());
  }, [playback, everyStep]);
  return playback;
}
