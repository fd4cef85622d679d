import { lazy, type ReactElement } from "react";
import { palettes } from "../../../lib/draw/palette.ts";
import type { Choice } from "../../../lib/draw/scene.ts";
import { Stage } from "../../../lib/schemes/Stage.tsx";
import { chooseLane } from "../../state/opening.ts";
import { schemes } from "../../state/opening-example.ts";
import { useTheme } from "../../state/preferences.ts";
import { useNotation, useOverview, useSnapshot } from "../../state/session.ts";
import { move } from "../../state/stepping.ts";
import { inspect, selectEntry, useWalkScreen } from "../../state/walk.ts";
import { Loading } from "../../ui/Loading.tsx";
import { Panning } from "../../ui/Panning.tsx";
import { AccessForm } from "./AccessForm.tsx";
import { Caption, Warnings } from "./Caption.tsx";

const Inspector = lazy(() => import("./inspectors/Inspector.tsx"));

export function StageCard(): ReactElement {
  const snapshot = useSnapshot();
  const overview = useOverview();
  const say = useNotation();
  const selected = useWalkScreen((state) => state.selected);
  const inspection = useWalkScreen((state) => state.inspection);
  const theme = useTheme();
  const policyPinned = useWalkScreen((state) => state.policyPinned);
  const editingMachine = useWalkScreen((state) => state.editingMachine);
  const onChoose = (choice: Choice): void => {
    if ("entry" in choice) selectEntry(choice.entry);
    else if ("structure" in choice) inspect(choice);
    else if ("policyPinned" in choice) useWalkScreen.setState(choice);
    else move(({ action }) => ({ action, event: choice.event }));
  };
  return (
    <section className="card stage-card" aria-label="Stage">
      <div className="toolbar">
        <SchemePicker />
        <button
          type="button"
          aria-expanded={editingMachine}
          onClick={() => useWalkScreen.setState({ editingMachine: !editingMachine })}
        >
          Machine
        </button>
        <AccessForm />
      </div>
      <Loading key={overview.lane.scheme}>
        {inspection ? (
          <Inspector inspection={inspection} />
        ) : (
          <Panning>
            <Stage
              snapshot={snapshot}
              lane={overview.lane}
              say={say}
              palette={palettes[theme]}
              selected={selected}
              policyPinned={policyPinned}
              onChoose={onChoose}
            />
          </Panning>
        )}
      </Loading>
      <Caption />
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
