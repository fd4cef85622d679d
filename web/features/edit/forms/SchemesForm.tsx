import type { ReactElement } from "react";
import type { JsonValue } from "../../../../lib/engine/generated.ts";
import { freshName } from "../../../../lib/engine/ids.ts";
import { listIn, objectIn } from "../../../../lib/engine/json.ts";
import { laneItems } from "../../../../lib/scenario/lane-items.ts";
import type { Path } from "../../../../lib/scenario/paths.ts";
import { valueAt, withValue } from "../../../../lib/scenario/paths.ts";
import { labelsIn } from "../../../../lib/scenario/revise.ts";
import { chooseLane } from "../../../state/opening.ts";
import { schemes } from "../../../state/opening-example.ts";
import { useOverview } from "../../../state/session.ts";
import { type Form, FormContext, useForm } from "../form.ts";
import { Field } from "./Field.tsx";
import { List, MoreFields, useFieldKeys } from "./groups.tsx";

/** The fields see each item as an object. One that has only its scheme is written as that name. */
export function SchemesForm(): ReactElement {
  const overview = useOverview();
  const form = useForm();
  const items = laneItems(form.document, overview.lanes).map((item) =>
    typeof item === "string" ? { scheme: item } : item,
  );
  const document = { ...form.document, schemes: items };
  const shortened = (item: JsonValue): JsonValue =>
    Object.keys(objectIn(item)).join() === "scheme" ? String(objectIn(item).scheme) : item;
  const set: Form["set"] = (path, value) =>
    form.set(
      ["schemes"],
      listIn(objectIn(withValue(document, path, value)).schemes).map(shortened),
      undefined,
      path.length > 1 ? path : undefined,
    );
  const labels = labelsIn(document);
  const unused = schemes.find(({ name }) => !labels.includes(name))?.name;
  const current = labels.indexOf(overview.lane.label);
  const show = (index: number): void => {
    const label = overview.lanes[index]?.[0];
    if (label !== undefined && index !== current && !form.diagnostic) chooseLane(label);
  };
  return (
    <FormContext value={{ ...form, document, set }}>
      <List
        path={["schemes"]}
        noun="scheme"
        current={current}
        onFocus={show}
        fresh={() => ({ scheme: unused ?? "nested", ...(!unused && { label: freshName("nested", labels) }) })}
      >
        {(path) => <Lane path={path} />}
      </List>
    </FormContext>
  );
}

const ownMachineKeys = [
  [["guest", "pageSize"], "Guest page size"],
  [["host", "pageSize"], "Host page size"],
  [["walkCache"], "Walk cache"],
] as const;

function Lane({ path }: { path: Path }): ReactElement {
  const { document, set } = useForm();
  const { scheme, label, machine } = objectIn(valueAt(document, path));
  const [, options] = useFieldKeys(path, ["label", "machine", "source", "file"]);
  const choose = (scheme: JsonValue = "nested"): void =>
    set(path, { scheme, ...(label && { label }), ...(machine && { machine }) });
  return (
    <>
      <Field path={[...path, "scheme"]} onChoose={choose} />
      <Field path={[...path, "label"]} fallback={String(scheme)} />
      <small className="wide">{schemes.find(({ name }) => name === scheme)?.summary}</small>
      <MoreFields name="Options" path={path} keys={options}>
        {ownMachineKeys.map(([keys, name]) => (
          <Field key={name} path={[...path, "machine", ...keys]} label={name} fallback="the machine’s" />
        ))}
      </MoreFields>
    </>
  );
}
