import type { ReactElement } from "react";
import { useWalk } from "../context.ts";
import { operationLabel, programOf } from "../documents.ts";
import { firstExample, firstLesson } from "../examples.ts";
import { Legend } from "./Legend.tsx";

const mostOperations = 40;

/** Where the step is in the program. Pressing an operation goes to it. */
export function ProgramList({ described = true }: { described?: boolean }): ReactElement {
  const { store, source, snapshot, overview } = useWalk();
  const current = snapshot.position.operation;
  const first = Math.max(0, current - (described ? 3 : 1));
  const operations = programOf(overview).slice(first, first + mostOperations);
  return (
    <div className="details scrolls">
      {described && overview.description && <p className="description">{overview.description}</p>}
      {described && source.shipped && source.name === firstExample.name && (
        <button type="button" onClick={() => store.openExample(firstLesson)}>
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
                onClick={() => store.move(() => ({ action: overview.starts[number] ?? 0, event: 0 }))}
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
