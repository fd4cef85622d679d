import type { ReactElement } from "react";
import type { JsonValue } from "../../../../lib/engine/generated.ts";
import { landmarkOf } from "../../../../lib/slides/landmarks.ts";
import { stopAt, withNamedStages } from "../../../../lib/slides/stops.ts";
import { presentView } from "../../../state/navigation.ts";
import { useOverview, useSnapshot, useSource } from "../../../state/session.ts";
import { showStop } from "../../../state/show-stop.ts";
import { useWalkScreen } from "../../../state/walk.ts";
import { Field } from "./Field.tsx";
import { Fields, List, MoreFields } from "./groups.tsx";

export function StopsForm(): ReactElement {
  const source = useSource();
  const overview = useOverview();
  const snapshot = useSnapshot();
  const inspection = useWalkScreen((state) => state.inspection);
  const present = (): JsonValue => {
    const view = withNamedStages(presentView(), overview);
    const position = view.at ?? snapshot.position;
    if (view.screen === "Compare")
      return { ...stopAt(position, view.staged ? `step ${position.event + 1}` : "end", view) };
    const structure = inspection && "structure" in inspection && { inspect: inspection.structure };
    return { ...stopAt(position, landmarkOf(snapshot), view), ...structure };
  };
  const show = (index: number): void => {
    const stop = overview.stops[index];
    if (stop && !stop.example) showStop(source, stop);
  };
  return (
    <>
      <p className="description">
        A walkthrough shows these stops, in this order. Go to a step in Walk or Compare, add it, and say what to notice.
      </p>
      <List path={["stops"]} noun="stop" adding="Add this step as a stop" fresh={present}>
        {(path) => (
          <>
            <Fields path={path} keys={["operation", "at"]} />
            <Field wide rows={2} path={[...path, "say"]} fallback="The step’s own sentence" />
            <MoreFields
              name="More"
              path={path}
              keys={["scheme", "beside", "inspect", "iteration", "example", "compare"]}
            />
            <button type="button" className="link" onClick={() => show(Number(path.at(-1)))}>
              Go to this stop
            </button>
          </>
        )}
      </List>
    </>
  );
}
