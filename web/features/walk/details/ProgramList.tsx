import type { ReactElement } from "react";
import { operationLabel, programOf } from "../../../../lib/scenario/documents.ts";
import { isFirst } from "../../../state/moves.ts";
import { useOverview, useSnapshot } from "../../../state/session.ts";
import { useViewOptions } from "../../../state/views.ts";
import { Legend } from "./Legend.tsx";

/** Where the step is in the program. */
export function ProgramList({ described = true }: { described?: boolean }): ReactElement {
  const [snapshot, overview, { view }] = [useSnapshot(), useOverview(), useViewOptions()];
  const current = snapshot.position.operation;
  const description = described && isFirst(snapshot) && overview.description;
  const count = described && !description ? 4 : 2;
  const first = Math.max(0, Math.min(current - (count >> 2), overview.starts.length - count));
  return (
    <div className="details">
      {description && <p className="description">{description}</p>}
      <div>
        <p className="subheading">
          <strong>Program</strong>
          {snapshot.process && (
            <span>{snapshot.vm ? `“${snapshot.process}” in “${snapshot.vm}”` : `process “${snapshot.process}”`}</span>
          )}
        </p>
        <div className="rows plain">
          {[...programOf(overview).entries()].slice(first, first + count).map(([number, operation]) => (
            <div key={number} aria-current={number === current}>
              <span>{operationLabel(operation)}</span>
              <small>{number + 1}</small>
            </div>
          ))}
        </div>
      </div>
      {described && !description && view === "path" && <Legend />}
    </div>
  );
}
