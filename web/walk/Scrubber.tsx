import { type ReactElement, useMemo, useState } from "react";
import { countText } from "../narration/notation.ts";
import { useWalk } from "./context.ts";
import { operationLabel, programOf } from "./documents.ts";
import { scaleOf } from "./moves.ts";

/** With more operations than this, their segments would be slivers. */
const mostSegments = 60;

export function Scrubber(): ReactElement {
  const { store, snapshot, overview, progress } = useWalk();
  const scale = useMemo(() => scaleOf(overview), [overview]);
  // While the engine catches up, the thumb stays under the pointer.
  const [dragged, setDragged] = useState<number>();
  const value = dragged ?? scale.valueAt(snapshot);
  const program = programOf(overview);
  const segments = program.length <= mostSegments ? scale.starts : [0];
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
            {`Running: ${countText(progress.action)} of ${countText(progress.actions)}. Stop`}
          </button>
        ) : (
          <code>{current && operationLabel(current)}</code>
        )}
      </p>
      <div className="track">
        {segments.map((start, index) => {
          const length = (segments[index + 1] ?? scale.length) - start;
          const filled = Math.min(1, Math.max(0, (value + 1 - start) / length));
          return (
            length > 0 && (
              <span key={start} style={{ flexGrow: length }}>
                <span style={{ width: `${filled * 100}%` }} />
              </span>
            )
          );
        })}
        <input
          type="range"
          aria-label="Position"
          aria-valuetext={place}
          min={0}
          max={scale.length - 1}
          value={value}
          onChange={(event) => scrub(event.target.valueAsNumber)}
        />
      </div>
    </div>
  );
}
