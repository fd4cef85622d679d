import type { ReactElement } from "react";
import type { JsonValue } from "../../engine/generated.ts";
import { useWalk } from "../../walk/context.ts";
import { viewOf } from "../../walk/view.ts";
import { landmarkOf } from "../../walkthrough/landmarks.ts";
import { showStop } from "../../walkthrough/show-stop.ts";
import { stopAt, withNamedStages } from "../../walkthrough/stops.ts";
import { Field } from "./Field.tsx";
import { Fields, List, MoreFields } from "./groups.tsx";

export function StopsForm(): ReactElement {
  const walk = useWalk();
  const { store, source, overview, snapshot, inspection, inspect } = walk;
  const present = (): JsonValue => {
    const view = withNamedStages(viewOf(walk), overview);
    const position = view.at ?? snapshot.position;
    if (view.screen === "Compare")
      return { ...stopAt(position, view.staged ? `step ${position.event + 1}` : "end", view) };
    const structure = inspection && "structure" in inspection && { inspect: inspection.structure };
    return { ...stopAt(position, landmarkOf(snapshot), view), ...structure };
  };
  const show = (index: number): void => {
    const stop = overview.stops[index];
    if (stop && !stop.example) showStop(store, source, stop, inspect);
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
