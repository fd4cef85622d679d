import type { ReactElement } from "react";
import { faultNames } from "../../text/terms.ts";
import { named, reached, type Step } from "../attempt.ts";
import type { Point } from "../geometry.ts";
import { spaceTone, useScene } from "../scene.ts";
import { Label } from "./Label.tsx";
import { Node } from "./Node.tsx";

/** The byte at the end of a walk, with its address or its fault once the access is done. */
export function DataNode({ at, attempt, width }: { at: Point; attempt: Step[]; width: number }): ReactElement {
  const { say } = useScene();
  const outcome = named(reached(attempt), "done")[0]?.event.outcome;
  const failed = outcome && "fault" in outcome;
  return (
    <g>
      <Node
        at={at}
        radius={18}
        shape="pill"
        tone="plain"
        state={outcome ? "current" : "future"}
        text="data"
        failed={failed}
      />
      {outcome && (
        <Label
          at={[at[0], at[1] + 36]}
          tone={failed ? "fault" : spaceTone("hPA", say)}
          size={12.5}
          fit={width}
          mono={!failed}
          bold
        >
          {failed ? faultNames[outcome.fault] : say.address("hPA", outcome.physical)}
        </Label>
      )}
    </g>
  );
}
