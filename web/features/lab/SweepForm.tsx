import type { ReactElement } from "react";
import { keysOf } from "../../../lib/scenario/sweep.ts";
import { suggestedValues } from "../../../lib/scenario/sweep-values.ts";
import { setLabSettings, useLab, useLabSettings } from "../../state/lab.ts";
import { schemes } from "../../state/opening-example.ts";
import { useOverview } from "../../state/session.ts";
import { Picker } from "../../ui/Picker.tsx";
import { ChoiceField, Field, Form } from "./fields.tsx";

const seedChoices = [1, 3, 5, 10];

export function SweepForm(): ReactElement {
  const overview = useOverview();
  const keys = keysOf(
    overview,
    schemes,
    overview.lane.prices.map(({ key }) => key),
  );
  const [asked, draft] = [useLabSettings(), useLab((state) => state.sweepDraft)];
  const {
    sweep = overview.lane.frames ? "frames" : "tlb[0].entries",
    values = suggestedValues(sweep),
    seeds = "1",
    ...form
  } = { ...asked, ...draft };
  const only = overview.lanes.find(([label]) => label === form.only)?.[0] ?? "";
  const isOwn = form.isOwnKey || !keys.includes(sweep);
  const set = (change: typeof draft): void => useLab.setState({ sweepDraft: { ...draft, ...change } });
  const run = (): void => {
    setLabSettings((settings) => ({
      ...settings,
      sweep,
      values,
      only: only || undefined,
      seeds: seeds === "1" ? undefined : seeds,
    }));
    useLab.setState({ sweepDraft: {} });
  };
  return (
    <Form title="Sweep" actions={[["Run the sweep", run]]}>
      <ChoiceField
        name="Vary"
        value={isOwn ? "" : sweep}
        choices={[...keys.map((key): [string, string] => [key, key]), ["", "another key…"]]}
        onChange={(sweep) => set({ sweep, values: suggestedValues(sweep), isOwnKey: sweep === "" })}
      />
      {isOwn && <Field name="Key" value={sweep} onChange={(sweep) => set({ sweep, isOwnKey: true })} />}
      <Field name="Values" value={values} onChange={(values) => set({ values })} />
      <div className="field pair">
        <span aria-hidden="true">In</span>
        <Picker
          name="Lanes to vary"
          value={only}
          choices={[["", "every lane"], ...overview.lanes.map(([label]): [string, string] => [label, label])]}
          onChange={(only) => set({ only })}
        />
        <Picker
          name="Seeds"
          value={seeds}
          choices={[...new Set([...seedChoices.map(String), seeds])].map((count) => [
            count,
            count === "1" ? "1 seed" : `${count} seeds`,
          ])}
          onChange={(seeds) => set({ seeds })}
        />
      </div>
    </Form>
  );
}
