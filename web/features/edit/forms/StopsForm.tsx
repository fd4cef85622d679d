import type { ReactElement, ReactNode } from "react";
import type { Diagnostic, JsonValue, Stop } from "../../../../lib/engine/generated.ts";
import { objectIn } from "../../../../lib/engine/json.ts";
import { valueAt } from "../../../../lib/scenario/paths.ts";
import { landmarkOf } from "../../../../lib/slides/landmarks.ts";
import { stopAt, withNamedStages } from "../../../../lib/slides/stops.ts";
import { presentView } from "../../../state/navigation.ts";
import { useOverview, useSnapshot, useSource } from "../../../state/session.ts";
import { showStop } from "../../../state/show-stop.ts";
import { useWalkScreen } from "../../../state/walk.ts";
import { useForm } from "../form.ts";
import { Field } from "./Field.tsx";
import { Fields, List, MoreFields } from "./groups.tsx";

export function StopsForm(): ReactElement {
  const source = useSource();
  const overview = useOverview();
  const snapshot = useSnapshot();
  const inspection = useWalkScreen((state) => state.inspection);
  const { document, brokenStops } = useForm();
  const present = (): JsonValue => {
    const view = withNamedStages(presentView(), overview);
    const position = view.at ?? snapshot.position;
    if (view.screen === "Compare")
      return { ...stopAt(position, view.staged ? `step ${position.event + 1}` : "end", view) };
    const structure = inspection && "structure" in inspection && { inspect: inspection.structure };
    return { ...stopAt(position, landmarkOf(snapshot), view), ...structure };
  };
  const show = (index: number): void => {
    // While the text has an error, its stops may be newer than the last good version's.
    const stop: Stop = objectIn(valueAt(document, ["stops", index]));
    if (!stop.example) showStop(source, stop);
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
              keys={["scheme", "beside", "view", "zoom", "inspect", "iteration", "example", "compare"]}
            />
            <Broken diagnostic={brokenStops.get(Number(path.at(-1)))} />
            <button type="button" className="link" onClick={() => show(Number(path.at(-1)))}>
              Go to this stop
            </button>
          </>
        )}
      </List>
    </>
  );
}

function Broken({ diagnostic }: { diagnostic: Diagnostic | undefined }): ReactNode {
  return diagnostic && <p className="caution wide">{`${diagnostic.message} ${diagnostic.hint}`}</p>;
}
