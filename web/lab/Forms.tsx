import { type ReactElement, type ReactNode, useState } from "react";
import { Picker } from "../charts/ChartCard.tsx";
import type { Pattern } from "../engine/generated.ts";
import { laneItems, numberOrText, objectIn } from "../engine/json.ts";
import { keysOf } from "../engine/sweep.ts";
import { onEnter } from "../shell/enter.ts";
import { useWalk } from "../walk/context.ts";
import { presets } from "../walk/MachinePanel.tsx";
import { suggestedValues } from "./sweeps.ts";

const patternNames: Record<Pattern, string> = {
  random: "Uniform reads",
  gups: "GUPS updates",
  sequential: "Sequential",
  strided: "Strided",
  zipf: "Zipf key-value",
  "pointer-chase": "Pointer chase",
  btree: "B-tree lookups",
  graph: "Graph traversal",
  fork: "Fork-heavy",
  churn: "Map/protect churn",
  switching: "Many processes",
};

/** The OS rewrites a whole region for each burst of some patterns, so those start smaller. */
function usualScale(pattern: Pattern): { size: string; count: string } {
  return ["fork", "churn", "switching"].includes(pattern)
    ? { size: "256KiB", count: "100_000" }
    : { size: "256MiB", count: "1_000_000" };
}

function Form({
  title,
  action,
  onSubmit,
  children,
}: {
  title: string;
  action: string;
  onSubmit(): void;
  children: ReactNode;
}): ReactElement {
  return (
    <form aria-label={title} onKeyDown={onEnter(onSubmit)}>
      <div className="toolbar">
        <h2>{title}</h2>
        <button type="button" onClick={onSubmit} className="pushed">
          {action}
        </button>
      </div>
      {children}
    </form>
  );
}

function Field({
  name,
  value,
  onChange,
}: {
  name: string;
  value: string;
  onChange(value: string): void;
}): ReactElement {
  return (
    <label className="field">
      {name}
      <input value={value} spellCheck={false} onChange={(event) => onChange(event.target.value)} />
    </label>
  );
}

/** Makes a scenario of one workload, for the lanes and the machine of the open one. */
export function WorkloadForm(): ReactElement {
  const { store, overview } = useWalk();
  const [form, setForm] = useState({ pattern: "random" as Pattern, ...usualScale("random"), preset: "" });
  const generate = (): void => {
    const [{ pattern, size, count, preset }, document] = [form, objectIn(overview.document)];
    const regions = [{ name: "heap", start: "0x4000_0000", size, populate: true }];
    const scenario = {
      version: 1,
      title: `${patternNames[pattern]} over ${size}`,
      schemes: laneItems(document, overview.lanes),
      machine: preset ? { preset } : document.memory ? {} : objectIn(document.machine),
      processes: [{ name: "app", regions, ...(pattern === "switching" && { copies: 16 }) }],
      program: [{ op: "workload", pattern, region: "heap", count: numberOrText(count.replace(/,(?=\d{3}\b)/g, "")) }],
    };
    store.open({ name: pattern, text: JSON.stringify(scenario, null, 2), edited: true });
  };
  const machines: [string, string][] = [["", "as it is"], ...presets.map((name): [string, string] => [name, name])];
  return (
    <Form title="Workload" action="Generate" onSubmit={generate}>
      <div className="field">
        <span aria-hidden="true">Pattern</span>
        <Picker
          name="Pattern"
          value={form.pattern}
          choices={Object.entries(patternNames) as [Pattern, string][]}
          onChange={(pattern) => setForm({ ...form, pattern, ...usualScale(pattern) })}
        />
      </div>
      <Field name="Region" value={form.size} onChange={(size) => setForm({ ...form, size })} />
      <Field name="Accesses" value={form.count} onChange={(count) => setForm({ ...form, count })} />
      <div className="field">
        <span aria-hidden="true">Machine</span>
        <Picker
          name="Machine"
          value={form.preset}
          choices={machines}
          onChange={(preset) => setForm({ ...form, preset })}
        />
      </div>
    </Form>
  );
}

interface SweepProps {
  initial: { key: string; values: string[] } | undefined;
  onSweep(key: string, values: string): void;
}

export function SweepForm({ initial, onSweep }: SweepProps): ReactElement {
  const { store, overview } = useWalk();
  const keys = keysOf(
    overview,
    store.schemes,
    overview.lane.prices.map(({ key }) => key),
  );
  const [key, setKey] = useState(initial?.key ?? "tlb[0].entries");
  const [typed, setTyped] = useState(initial?.values.join(", "));
  const [wantsOwn, setWantsOwn] = useState(false);
  const isOwn = wantsOwn || !keys.includes(key);
  const values = typed ?? suggestedValues(key);
  const choose = (key: string): void => {
    setKey(key);
    setWantsOwn(key === "");
    setTyped(undefined);
  };
  return (
    <Form title="Sweep" action="Run the sweep" onSubmit={() => onSweep(key, values)}>
      <div className="field">
        <span aria-hidden="true">Vary</span>
        <Picker
          name="Vary"
          value={isOwn ? "" : key}
          choices={[...keys.map((key): [string, string] => [key, key]), ["", "another key…"]]}
          onChange={choose}
        />
      </div>
      {isOwn && <Field name="Key" value={key} onChange={setKey} />}
      <Field name="Values" value={values} onChange={setTyped} />
    </Form>
  );
}
