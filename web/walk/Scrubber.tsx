import { type ReactElement, useMemo, useState } from "react";
import { countText } from "../narration/notation.ts";
import { useWalk } from "./context.ts";
import { operationLabel, programOf } from "./documents.ts";
import { scaleOf } from "./moves.ts";
import { Track, workText } from "./Track.tsx";

export function Scrubber(): ReactElement {
  const { store, snapshot, overview, progress } = useWalk();
  const scale = useMemo(() => scaleOf(overview), [overview]);
  // While the engine catches up, the thumb stays under the pointer.
  const [dragged, setDragged] = useState<number>();
  const value = dragged ?? scale.valueAt(snapshot);
  const program = programOf(overview);

  const place = `${scale.unit} ${countText(value + 1)} of ${countText(scale.length)}`;
  const current = program[snapshot.position.operation];

  const scrub = async (target: number): Promise<void> => {
    setDragged(target);
    await store.scrub(() => scale.placeAt(target));
    setDragged((latest) => (latest === target ? undefined : latest));
  };
  return (
    <div className="scrubber">
      <p>
        <span data-place data-settled={scale.valueAt(snapshot) + 1}>
          {place}
        </span>
        {progress ? (
          <button type="button" className="link" onClick={() => store.cancel()}>
            {`${workText(progress)}. Stop`}
          </button>
        ) : (
          <code>{current && operationLabel(current)}</code>
        )}
      </p>
      <Track value={value} length={scale.length} starts={scale.starts} place={place} onScrub={scrub} />
    </div>
  );
}
