import type { ReactElement } from "react";
import { operationLabel, programOf } from "../../../../lib/scenario/documents.ts";
import { firstExample, firstLesson } from "../../../../lib/scenario/examples.ts";
import { openExample } from "../../../state/opening.ts";
import { useOverview, useSnapshot, useSource } from "../../../state/session.ts";
import { move } from "../../../state/stepping.ts";
import { Legend } from "./Legend.tsx";

const mostOperations = 40;

/** Where the step is in the program. Pressing an operation goes to it. */
export function ProgramList({ described = true }: { described?: boolean }): ReactElement {
  const source = useSource();
  const snapshot = useSnapshot();
  const overview = useOverview();
  const current = snapshot.position.operation;
  const first = Math.max(0, current - (described ? 3 : 1));
  const operations = programOf(overview).slice(first, first + mostOperations);
  return (
    <div className="details scrolls">
      {described && overview.description && <p className="description">{overview.description}</p>}
      {described && source.shipped && source.name === firstExample.name && (
        <button type="button" onClick={() => openExample(firstLesson)}>
          New to page tables? Start the first lesson
        </button>
      )}
      <div>
        <p className="subheading">
          <strong>Program</strong>
          {snapshot.process && <span>{`process “${snapshot.process}”`}</span>}
        </p>
        <div className="rows plain">
          {operations.map((operation, offset) => {
            const number = first + offset;
            return (
              <button
                key={number}
                type="button"
                aria-current={number === current}
                onClick={() => move(() => ({ action: overview.starts[number] ?? 0, event: 0 }))}
              >
                <span>{operationLabel(operation)}</span>
                <small>{number + 1}</small>
              </button>
            );
          })}
        </div>
      </div>
      <Legend />
    </div>
  );
}
