import { type ReactElement, useState } from "react";
import { papersKey } from "../../../lib/coursework/set.ts";
import sample from "../../../public/problem-set.json";
import { FailureBanner } from "../../panels/FailureBanner.tsx";
import { pickFiles } from "../../state/dialogs.ts";
import { useRefusedKeys } from "../../state/stored.ts";
import {
  addSet,
  removeSet,
  stages,
  type TaughtSet,
  teachingKey,
  useOpenSet,
  useSets,
  useTeachingPlace,
} from "../../state/teaching.ts";
import { Picker } from "../../ui/Picker.tsx";
import { Building } from "./Building.tsx";
import { HandingOut } from "./HandingOut.tsx";
import { Marking } from "./Marking.tsx";
import { useReading } from "./use-course.ts";
import "../../ui/styles/course.css";
import "../../ui/styles/teach.css";

const views = { Build: Building, "Hand out": HandingOut, Mark: Marking };

export default function TeachScreen(): ReactElement {
  const open = useOpenSet();
  return (
    <main className="teach">
      <FailureBanner />
      {open ? <OpenSet key={open[0]} id={open[0]} set={open[1]} /> : <Welcome />}
    </main>
  );
}

function Welcome(): ReactElement {
  return (
    <section className="card invitation">
      <h2>Set and mark homework</h2>
      <ol>
        <li>Build a set from the ready kinds of problem, or ask about any step of any scenario.</li>
        <li>
          Give it your roster. Each student gets different numbers, and you get one zip with the handouts and the key.
        </li>
        <li>Drop your course site’s zip of submissions here, for the marks and the common mistakes.</li>
      </ol>
      <div className="toolbar">
        <button type="button" className="primary" onClick={() => addSet()}>
          Start a set
        </button>
        <button type="button" onClick={() => addSet({ template: sample })}>
          Start from the sample
        </button>
        <button type="button" onClick={pickFiles}>
          Open a saved set…
        </button>
      </div>
      <p className="description">Nothing leaves this computer.</p>
    </section>
  );
}

function OpenSet({ id, set }: { id: string; set: TaughtSet }): ReactElement {
  const [{ sets }, stage, reading] = [useSets(), useTeachingPlace((place) => place.stage), useReading(set)];
  const isStored = useRefusedKeys((refused) => !refused[teachingKey]);
  const [isDoomed, setDoomed] = useState(false);
  const [Stage, { issued }] = [views[stage], set];
  return (
    <>
      <div className="toolbar">
        <Picker
          name="Problem set"
          value={id}
          choices={Object.entries(sets).map(([key, { template }]) => [
            key,
            String(template.title || template.assignment),
          ])}
          onChange={(open) => useTeachingPlace.setState({ open, part: undefined })}
        />
        <button type="button" onClick={() => addSet()}>
          New
        </button>
        <button type="button" onClick={pickFiles}>
          Open…
        </button>
        <button
          type="button"
          onClick={() => (isDoomed ? removeSet(id) : setDoomed(true))}
          onBlur={() => setDoomed(false)}
        >
          {isDoomed ? "Remove it, with its salt and marks" : "Remove"}
        </button>
        <fieldset className="view-switch" aria-label="Stage">
          {stages.map((name) => (
            <button
              key={name}
              type="button"
              aria-pressed={name === stage}
              onClick={() => useTeachingPlace.setState({ stage: name })}
            >
              {name}
            </button>
          ))}
        </fieldset>
      </div>
      {!isStored && <p className="caution">This browser keeps nothing, so save the zip before you leave.</p>}
      {issued && papersKey(issued) !== papersKey(set.template) && (
        <p className="caution">
          The problems have changed since the handouts were saved, so answers to those would not fit.{" "}
          <button type="button" className="link" onClick={() => addSet({ ...set, template: issued })}>
            Open the set as it was handed out
          </button>
        </p>
      )}
      <Stage id={id} set={set} {...reading} />
    </>
  );
}
