import type { ReactElement, ReactNode } from "react";
import type { Pattern } from "../../../lib/engine/generated.ts";
import { numberOrText, objectIn } from "../../../lib/engine/json.ts";
import { laneItems } from "../../../lib/scenario/lane-items.ts";
import { keysOf } from "../../../lib/scenario/sweep.ts";
import { suggestedValues } from "../../../lib/scenario/sweep-values.ts";
import { presets } from "../../panels/MachineFields.tsx";
import { useLab, usualScale } from "../../state/lab.ts";
import { openSource } from "../../state/opening.ts";
import { schemes } from "../../state/opening-example.ts";
import { useOverview } from "../../state/session.ts";
import { onEnter } from "../../ui/enter.ts";
import { Picker } from "../../ui/Picker.tsx";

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
  const overview = useOverview();
  const form = useLab((state) => state.workloadForm);
  const setForm = (workloadForm: typeof form): void => useLab.setState({ workloadForm });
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
    openSource({ name: pattern, text: JSON.stringify(scenario, null, 2), edited: true });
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

export function SweepForm({ onSweep }: { onSweep(key: string, values: string): void }): ReactElement {
  const overview = useOverview();
  const keys = keysOf(
    overview,
    schemes,
    overview.lane.prices.map(({ key }) => key),
  );
  const form = useLab((state) => state.sweepForm);
  const { key = overview.lane.frames ? "frames" : "tlb[0].entries", values = suggestedValues(key) } = form;
  const isOwn = form.isOwnKey || !keys.includes(key);
  const choose = (key: string): void => useLab.setState({ sweepForm: { key, isOwnKey: key === "" } });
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
      {isOwn && <Field name="Key" value={key} onChange={(key) => useLab.setState({ sweepForm: { ...form, key } })} />}
      <Field name="Values" value={values} onChange={(values) => useLab.setState({ sweepForm: { ...form, values } })} />
    </Form>
  );
}
