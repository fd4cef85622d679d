import { useEffect, useState } from "react";
import { startEngine } from "../engine/client.ts";
import { useWalk } from "../walk/context.ts";
import { viewOf } from "../walk/view.ts";
import { openWalkthrough } from "../walkthrough/walkthrough.ts";
import { Playback } from "./playback.ts";

/** The open scenario as a walkthrough, on a core of its own. */
export function usePlayback(everyStep: boolean): Playback {
  const { store } = useWalk();
  const [playback] = useState(() => new Playback());
  useEffect(() => {
    const [state, core] = [store.getState(), startEngine("full")];
    playback.open(core.then(({ framer }) => openWalkthrough(framer, state.source, { view: viewOf(state), everyStep })));
    return () => void core.then((started) => started.stop());
  }, [store, playback, everyStep]);
  return playback;
}
