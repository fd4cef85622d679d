import type { ReactElement } from "react";
import type { Pattern } from "../../../lib/engine/generated.ts";
import { freshName } from "../../../lib/engine/ids.ts";
import { type JsonObject, numberOrText, objectIn } from "../../../lib/engine/json.ts";
import { workloadsIn } from "../../../lib/lab/plan.ts";
import { overHeap, patternNames, usualScale } from "../../../lib/lab/programs.ts";
import { laneItems } from "../../../lib/scenario/lane-items.ts";
import { presets } from "../../panels/MachineFields.tsx";
import { editScenario } from "../../state/editing.ts";
import { useLab, type WorkloadFields } from "../../state/lab.ts";
import { openSource } from "../../state/opening.ts";
import { useOverview } from "../../state/session.ts";
import { Menu } from "../../ui/Menu.tsx";
import { ChoiceField, Field, Form } from "./fields.tsx";

function workloadOf({ pattern, size, count, warmUp }: WorkloadFields): JsonObject {
  const numberIn = (text: string): number | string => numberOrText(text.replace(/,(?=\d{3}\b)/g, ""));
  return overHeap(pattern, size, { count: numberIn(count), ...(numberIn(warmUp) && { warmUp: numberIn(warmUp) }) });
}

/** A chart of one workload compares nothing, so the scenario's own program comes first. */
function withAnother(document: JsonObject, form: WorkloadFields): JsonObject {
  const listed = workloadsIn(document);
  const workloads = listed.length > 0 ? listed : [{ name: String(document.title ?? "its own program") }];
  const wanted = `${patternNames[form.pattern]}, ${form.size}`;
  const taken = workloads.map(({ name }) => String(name));
  const name = freshName(wanted, taken, (number) => `${wanted} (${number})`);
  return { ...document, workloads: [...workloads, { name, ...workloadOf(form) }] };
}

/** Makes a scenario of one workload, for the lanes and the machine of the open one; or adds one to that. */
export function WorkloadForm(): ReactElement {
  const overview = useOverview();
  const form = useLab((state) => state.workloadForm);
  const set = (change: Partial<WorkloadFields>): void => useLab.setState({ workloadForm: { ...form, ...change } });
  const generate = (): void => {
    const [{ pattern, size, preset }, document] = [form, objectIn(overview.document)];
    const scenario = {
      version: 1,
      title: `${patternNames[pattern]}, ${size}`,
      schemes: laneItems(document, overview.lanes),
      machine: { ...(preset ? { preset } : document.memory ? {} : objectIn(document.machine)), steadyState: true },
      ...workloadOf(form),
    };
    openSource({ name: pattern, text: JSON.stringify(scenario, null, 2), edited: true });
  };
  const add = (): unknown => editScenario(({ document }) => withAnother(objectIn(document), form));
  return (
    <Form
      title="Workload"
      actions={[
        ["Generate", generate],
        ["Add", add],
      ]}
    >
      <ChoiceField
        name="Pattern"
        value={form.pattern}
        choices={Object.entries(patternNames) as [Pattern, string][]}
        onChange={(pattern) => set({ pattern, ...usualScale(pattern) })}
      />
      <Field name="Region" value={form.size} onChange={(size) => set({ size })} />
      <Field name="Accesses" value={form.count} onChange={(count) => set({ count })} />
      <Field name="Warm-up" value={form.warmUp} onChange={(warmUp) => set({ warmUp })} />
      <ChoiceField
        name="Machine"
        value={form.preset}
        choices={[["", "as it is"], ...presets.map((name): [string, string] => [name, name])]}
        onChange={(preset) => set({ preset })}
      />
    </Form>
  );
}

export function RemoveWorkload(): ReactElement {
  const workloads = workloadsIn(useOverview().document);
  const remove = (name: string): unknown =>
    editScenario(({ document }) => {
      const { workloads: _, ...rest } = objectIn(document);
      const kept = workloadsIn(document).filter((workload) => workload.name !== name);
      return kept.length > 0 ? { ...objectIn(document), workloads: kept } : rest;
    });
  return <Menu name="Remove" items={workloads.map(({ name }) => [String(name), () => remove(String(name))])} />;
}
