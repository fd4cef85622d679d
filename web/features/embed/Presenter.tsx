import { type ReactElement, useEffect, useRef } from "react";
import { panelNames } from "../../../lib/slides/look.ts";
import { usePreferences, useTheme } from "../../state/preferences.ts";
import { Player } from "./Player.tsx";
import { usePlayback } from "./use-playback.ts";

/** The walkthrough over the whole screen or, if the browser refuses that, over the whole window. */
export default function Presenter({ onClose }: { onClose(): void }): ReactElement {
  const [theme, radix] = [useTheme(), usePreferences((state) => state.radix)];
  const playback = usePlayback(false);
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const shown = dialog.current;
    const leave = (): unknown => document.fullscreenElement || shown?.close();
    shown?.showModal();
    // Otherwise the first button would have the focus, and Space would press it.
    shown?.focus();
    shown?.firstElementChild?.requestFullscreen?.().catch(() => {});
    document.addEventListener("fullscreenchange", leave);
    return () => document.removeEventListener("fullscreenchange", leave);
  }, []);
  return (
    <dialog ref={dialog} className="presenter" aria-label="Presenter" onClose={onClose}>
      <Player playback={playback} look={{ panels: panelNames, theme, numbers: radix }}>
        <button type="button" onClick={() => dialog.current?.close()}>
          Leave
        </button>
      </Player>
    </dialog>
  );
}
