import type { ReactElement } from "react";
import { outline } from "../../../lib/draw/parts/Node.tsx";
import type { LaneInfo, Snapshot } from "../../../lib/engine/generated.ts";
import { counted } from "../../../lib/engine/quantities.ts";
import { marksOf, markText } from "../../../lib/schemes/marks.ts";

const mostMarks = 60;

export function Marks({ snapshot, lane }: { snapshot: Snapshot; lane: LaneInfo }): ReactElement {
  const marks = marksOf(snapshot, lane);
  return (
    <div className="marks">
      {snapshot.firstEvent > 0 && <small>{`${counted(snapshot.firstEvent, "step")}, then`}</small>}
      {marks.slice(0, mostMarks).map(({ number, tone, text, shape, repeats }) =>
        shape ? (
          <svg key={number} className={tone} viewBox="-11 -11 22 22" role="img">
            <title>{text}</title>
            <path d={outline(shape, 8.4)} />
          </svg>
        ) : (
          <span key={number} className={tone}>
            {markText({ number, tone, text, repeats })}
          </span>
        ),
      )}
      {marks.length > mostMarks && <small>{`and ${marks.length - mostMarks} more`}</small>}
      {marks.length === 0 && <small>no reference and no exit</small>}
    </div>
  );
}
