import { type ReactElement, useState } from "react";
import { type JsonObject, objectIn } from "../../../../lib/engine/json.ts";
import { writtenIn } from "../../../../lib/scenario/source.ts";
import { useOverview, useSession, useSource } from "../../../state/session.ts";
import { startEngine } from "../../../state/workers/client.ts";
import { useForm } from "../form.ts";
import { Field } from "./Field.tsx";
import { Group } from "./groups.tsx";

/** These are worth checking even at zero. */
const alwaysExpected = ["references", "tlbMisses", "guestFaults", "vmExits"];

export function AboutForm(): ReactElement {
  const { document } = useForm();
  return (
    <>
      <div className="inputs">
        <Field wide path={["title"]} />
        <Field wide path={["description"]} rows={4} />
        <Field path={["seed"]} />
      </div>
      <Group name="Expected results">
        <p className="description wide">
          <code>pagewalk check</code> compares these counters with a run, so that you hear when a change breaks your
          example.
        </p>
        <WriteExpect />
        {Object.entries(objectIn(document.expect)).map(([label, counters]) => (
          <p key={label} className="wide expected">
            <strong>{label}</strong>{" "}
            {Object.entries(objectIn(counters))
              .map(([name, count]) => `${name}\u00a0${count}`)
              .join(", ")}
          </p>
        ))}
      </Group>
    </>
  );
}

function WriteExpect(): ReactElement {
  const source = useSource();
  const typed = useSession((state) => state.typed);
  const overview = useOverview();
  const { set } = useForm();
  const [stop, setStop] = useState<() => void>();
  const [remark, setRemark] = useState("");
  const run = async (): Promise<string> => {
    const core = await startEngine();
    setStop(() => () => core.sampler.cancel());
    const expect: JsonObject = {};
    try {
      for (const [label] of overview.lanes) {
        const { value, diagnostic } = await core.sampler.sample(
          { text: source.text, attachments: source.attachments },
          label,
        );
        if (!value) return diagnostic ? `${label}: ${diagnostic.message} ${diagnostic.hint}` : "Stopped.";
        expect[label] = Object.fromEntries(
          Object.entries(value.counters).filter(([name, count]) => count > 0 || alwaysExpected.includes(name)),
        );
      }
    } finally {
      core.stop();
      setStop(undefined);
    }
    if (writtenIn(useSession.getState()).text !== source.text)
      return "The scenario changed meanwhile, so nothing was written.";
    set(["expect"], expect);
    return "Written.";
  };
  return (
    <div className="toolbar wide">
      <button
        type="button"
        disabled={typed !== undefined}
        onClick={stop ?? (async () => setRemark(await run().catch(String)))}
      >
        {stop ? "Running. Stop" : "Write the present results"}
      </button>
      <small role="status">{remark}</small>
    </div>
  );
}
