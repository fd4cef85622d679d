import type { ReactElement } from "react";
import type { Work } from "../../lib/engine/pace.ts";
import { countText } from "../../lib/engine/quantities.ts";

/** With more operations than this, their segments would be slivers. */
const mostSegments = 60;

interface Props {
  value: number;
  length: number;
  /** Where each top-level operation starts. */
  starts: number[];
  place: string;
  onScrub(value: number): void;
}

/** A slider with a segment for each operation. */
export function Track({ value, length: total, starts, place, onScrub }: Props): ReactElement {
  const segments = starts.length <= mostSegments ? starts : [0];
  return (
    <div className="track">
      {segments.map((start, index) => {
        const length = (segments[index + 1] ?? total) - start;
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
        // One below the first, so that the thumb sits where the fill ends: after the present step.
        min={-1}
        max={total - 1}
        value={value}
        onChange={(event) => onScrub(Math.max(0, event.target.valueAsNumber))}
      />
    </div>
  );
}

export function workText({ done, total, file }: Work): string {
  return file === undefined
    ? `Running: ${countText(done)} of ${countText(total)}`
    : `Reading the trace: ${Math.floor((100 * done) / total)}%`;
}
