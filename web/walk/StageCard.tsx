import { lazy, type ReactElement, useState } from "react";
import { palettes } from "../stage/palette.ts";
import { Stage } from "../stage/Stage.tsx";
import type { Choice } from "../stage/scene.ts";
import { AccessForm } from "./AccessForm.tsx";
import { Caption } from "./Caption.tsx";
import { useWalk } from "./context.ts";
import { Loading } from "./Loading.tsx";
import { Panning } from "./Panning.tsx";

const Inspector = lazy(() => import("./inspectors/Inspector.tsx"));

interface Props {
  editingMachine: boolean;
  setEditingMachine(editing: boolean): void;
}

export function StageCard({ editingMachine, setEditingMachine }: Props): ReactElement {
  const { store, snapshot, overview, say, selected, select, inspection, inspect, preferences } = useWalk();
  const [policyPinned, setPolicyPinned] = useState(false);
  const onChoose = (choice: Choice): void => {
    if ("entry" in choice) select(choice.entry);
    else if ("structure" in choice) inspect(choice);
    else if ("policyPinned" in choice) setPolicyPinned(choice.policyPinned);
    else store.move(({ action }) => ({ action, event: choice.event }));
  };
  return (
    <section className="card stage-card" aria-label="Stage">
      <div className="toolbar">
        <SchemePicker />
        <button type="button" aria-expanded={editingMachine} onClick={() => setEditingMachine(!editingMachine)}>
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
              palette={palettes[preferences.theme]}
              selected={selected}
              policyPinned={policyPinned}
              onChoose={onChoose}
            />
          </Panning>
        )}
      </Loading>
      <Caption />
    </section>
  );
}

function SchemePicker(): ReactElement {
  const { store, overview } = useWalk();
  const titleOf = (name: string): string => store.schemes.find((scheme) => scheme.name === name)?.title ?? name;
  const others = store.schemes.filter(
    ({ name }) => !overview.lanes.some(([label, scheme]) => [label, scheme].includes(name)),
  );
  return (
    <select
      className="scheme"
      aria-label="Scheme"
      value={overview.lane.label}
      onChange={(event) => store.chooseLane(event.target.value)}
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
