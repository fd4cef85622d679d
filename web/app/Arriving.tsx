import type { ReactElement } from "react";
import { useArrival } from "../state/address-bar.ts";
import { useSession } from "../state/session.ts";
import { workText } from "../ui/Track.tsx";

/** Stands in for the whole page while a link opens. */
export function Arriving({ stop }: { stop: AbortController }): ReactElement {
  const progress = useSession((state) => state.progress);
  const giveUp = (): void => {
    stop.abort();
    useArrival.setState({ stop: undefined });
  };
  return (
    <main className="splash">
      <h1 role="status">{progress ? workText(progress) : "Opening the link…"}</h1>
      <button type="button" onClick={giveUp}>
        Stop
      </button>
    </main>
  );
}
