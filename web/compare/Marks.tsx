import type { ReactElement } from "react";
import type { Snapshot } from "../engine/generated.ts";
import { counted } from "../narration/notation.ts";
import { outline } from "../stage/parts/Node.tsx";
import { marksOf, markText } from "./marking.ts";

const mostMarks = 60;

export function Marks({ snapshot }: { snapshot: Snapshot }): ReactElement {
  const marks = marksOf(snapshot);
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
