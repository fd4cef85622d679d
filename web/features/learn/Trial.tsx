import { type ReactElement, useEffect, useState } from "react";
import type { Finding } from "../../../lib/course/goals.ts";
import { judgeTask } from "../../../lib/course/tasks.ts";
import { diagnosticOf } from "../../../lib/engine/errors.ts";
import type { Stop, Task } from "../../../lib/engine/generated.ts";
import { objectIn } from "../../../lib/engine/json.ts";
import { operationLabel, withOperations } from "../../../lib/scenario/documents.ts";
import { inputOf } from "../../../lib/scenario/source.ts";
import { experiment } from "../../state/editing.ts";
import { useSource } from "../../state/session.ts";
import { sharedSnapshots } from "../../state/workers/shared-snapshots.ts";

interface Props {
  stop: Stop;
  task: Task;
  /** The lesson's own text, which is no attempt. */
  untried: string;
  reset(): Promise<void>;
}

/** Replays whatever the reader has made of the scenario, and says how near the goal it is. */
export function Trial({ stop, task, untried, reset }: Props): ReactElement {
  const source = useSource();

  const [findings, setFindings] = useState<Finding[]>([]);
  const [shown, setShown] = useState(false);

  useEffect(() => {
    let isWanted = true;
    sharedSnapshots()
      .then((snapshots) =>
        source.text === untried ? [] : judgeTask(snapshots, { ...inputOf(source), text: untried }, source, stop),
      )
      .catch((error) => [{ holds: false, text: diagnosticOf(error).message }])
      .then((found) => isWanted && setFindings(found));
    return () => {
      isWanted = false;
    };
  }, [source, untried, stop]);

  const [operations, after] = [task.solution.map(objectIn), stop.operation ?? 1];
  const solve = async (): Promise<void> => {
    await reset();
    const at = { operation: after + operations.length - 1, iteration: 0, event: 0 };
    setShown(await experiment((overview) => ({ document: withOperations(overview, after, operations), at })));
  };
  const failed = findings.filter(({ holds }) => !holds).map(({ text }) => text);
  const isMet = findings.length > 0 && failed.length === 0;
  return (
    <>
      <p role="status" data-trial data-verdict={isMet ? "right" : failed.length > 0 ? "wrong" : undefined}>
        {isMet
          ? "That does it. Step through it under the picture to see why."
          : failed.length > 0 && `Not yet. ${failed.join(" ")}`}
      </p>
      {shown && <p className="meaning">{`One way: ${operations.map(operationLabel).join("; then ")}.`}</p>}
      <div className="toolbar">
        <button type="button" onClick={reset}>
          Start over
        </button>
        <button type="button" onClick={solve}>
          Show me
        </button>
      </div>
    </>
  );
}
