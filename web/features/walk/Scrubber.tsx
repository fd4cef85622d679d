import { type ReactElement, useMemo, useState } from "react";
import { countText } from "../../../lib/engine/quantities.ts";
import { operationLabel, programOf } from "../../../lib/scenario/documents.ts";
import { scaleOf } from "../../state/moves.ts";
import { useOverview, useSession, useSnapshot } from "../../state/session.ts";
import { scrub } from "../../state/stepping.ts";
import { cancelRun } from "../../state/walk-engine.ts";
import { Track, workText } from "../../ui/Track.tsx";

export function Scrubber(): ReactElement {
  const snapshot = useSnapshot();
  const overview = useOverview();
  const progress = useSession((state) => state.progress);
  const scale = useMemo(() => scaleOf(overview), [overview]);
  // While the engine catches up, the thumb stays under the pointer.
  const [dragged, setDragged] = useState<number>();
  const value = dragged ?? scale.valueAt(snapshot);
  const program = programOf(overview);

  const place = `${scale.unit} ${countText(value + 1)} of ${countText(scale.length)}`;
  const current = program[snapshot.position.operation];

  const drag = async (target: number): Promise<void> => {
    setDragged(target);
    await scrub(() => scale.placeAt(target));
    setDragged((latest) => (latest === target ? undefined : latest));
  };
  return (
    <div className="scrubber">
      <p>
        <span data-place data-settled={scale.valueAt(snapshot) + 1}>
          {place}
        </span>
        {progress ? (
          <button type="button" className="link" onClick={() => cancelRun()}>
            {`${workText(progress)}. Stop`}
          </button>
        ) : (
          <code>{current && operationLabel(current)}</code>
        )}
      </p>
      <Track value={value} length={scale.length} starts={scale.starts} place={place} onScrub={drag} />
    </div>
  );
}
