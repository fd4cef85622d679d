import type { ReactElement } from "react";
import { lazy } from "react";
import { ViewSwitch } from "../../panels/ViewSwitch.tsx";
import { chooseLane } from "../../state/opening.ts";
import { schemes } from "../../state/opening-example.ts";
import { useOverview } from "../../state/session.ts";
import { useWalkScreen } from "../../state/walk.ts";
import { Loading } from "../../ui/Loading.tsx";
import { AccessForm } from "./AccessForm.tsx";
import { Caption, Warnings } from "./Caption.tsx";
import { Picture } from "./Picture.tsx";
import { useIsWelcome } from "./Welcome.tsx";

const Inspector = lazy(() => import("./inspectors/Inspector.tsx"));

export function StageCard(): ReactElement {
  const inspection = useWalkScreen((state) => state.inspection);
  const editingMachine = useWalkScreen((state) => state.editingMachine);
  const trying = useWalkScreen((state) => state.trying);
  const isWelcome = useIsWelcome();
  return (
    <section className="card stage-card" aria-label="Stage">
      <div className="toolbar">
        <SchemePicker />
        {!isWelcome && (
          <>
            <button
              type="button"
              className="roomy"
              aria-expanded={editingMachine}
              onClick={() => useWalkScreen.setState({ editingMachine: !editingMachine })}
            >
              Machine
            </button>
            <button
              type="button"
              className="roomy"
              aria-expanded={trying}
              onClick={() => useWalkScreen.setState({ trying: !trying })}
            >
              Try an address
            </button>
          </>
        )}
        <ViewSwitch />
      </div>
      {trying && <AccessForm />}
      <Loading>{inspection && <Inspector inspection={inspection} />}</Loading>
      {inspection ? <Caption /> : <Picture />}
      <Warnings />
    </section>
  );
}

function SchemePicker(): ReactElement {
  const overview = useOverview();
  const titleOf = (name: string): string => schemes.find((scheme) => scheme.name === name)?.title ?? name;
  const others = schemes.filter(
    ({ name }) => !overview.lanes.some(([label, scheme]) => [label, scheme].includes(name)),
  );
  return (
    <select
      className="scheme"
      aria-label="Scheme"
      value={overview.lane.label}
      onChange={(event) => chooseLane(event.target.value)}
    >
      <optgroup label="In this scenario">
        {overview.lanes.map(([label, scheme]) => (
          <option key={label} value={label}>
            {label === scheme ? titleOf(scheme) : `${scheme}: ${label}`}
          </option>
        ))}
      </optgroup>
      {others.length > 0 && (
        <optgroup label="Other schemes">
          {others.map(({ name, title }) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </optgroup>
      )}
    </select>
  );
}
