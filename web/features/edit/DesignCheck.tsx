import { proxy } from "comlink";
import { type ReactElement, useEffect, useRef, useState } from "react";
import type { Design } from "../../../lib/designs/check.ts";
import { diagnosticOf } from "../../../lib/engine/errors.ts";
import type { Work } from "../../../lib/engine/pace.ts";
import { counted } from "../../../lib/engine/quantities.ts";
import { scriptOf } from "../../../lib/scenario/scripts.ts";
import { visit } from "../../state/opening.ts";
import { type Started, startEngine } from "../../state/workers/client.ts";
import { useForm } from "./form.ts";

/** What was found, and of which script. */
interface Finding {
  script: string;
  text: string;
}

export function DesignCheck({ design }: { design: Design }): ReactElement {
  const { diagnostic } = useForm();
  const [work, setWork] = useState<Work>();
  const [finding, setFinding] = useState<Finding>();
  const engine = useRef<Started>(undefined);
  const script = scriptOf(design.lane);
  // A check of one script says nothing about the next.
  // biome-ignore lint/correctness/useExhaustiveDependencies: it ends when the script changes.
  useEffect(() => stop, [script]);

  function stop(): void {
    engine.current?.stop();
    engine.current = undefined;
    setWork(undefined);
  }

  async function check(): Promise<void> {
    setWork({ done: 0, total: 1 });
    const started = await startEngine();
    engine.current = started;
    await started.designs.watch(proxy(setWork));
    const { value, diagnostic } = await Promise.resolve(started.designs.check(design)).catch((error) => ({
      value: undefined,
      diagnostic: diagnosticOf(error),
    }));
    if (engine.current !== started) return;
    stop();
    const wrong = value?.counterexample;
    const text = wrong
      ? `It goes wrong in ${counted(wrong.operations, "operation")}, which are now open. ${wrong.sentence} Mend it here, or press Undo to go back.`
      : value
        ? `It ends every access as ordinary paging does, in ${counted(value.programs, "random program")}.`
        : `${diagnostic?.message} ${diagnostic?.hint}`;
    setFinding({ script, text });
    if (wrong)
      visit(
        { name: "counterexample.json", text: wrong.text, edited: true },
        { action: wrong.operations - 1, event: 0 },
      );
  }

  return (
    <div className="design-check">
      <button type="button" disabled={!work && diagnostic !== undefined} onClick={work ? stop : check}>
        {work ? "Cancel" : "Check my design"}
      </button>
      {work ? (
        <progress aria-label="Progress" max={work.total} value={work.done} />
      ) : (
        <p aria-live="polite" className="description">
          {finding?.script === script ? finding.text : "Ctrl+Space lists what a script can use."}
        </p>
      )}
    </div>
  );
}
