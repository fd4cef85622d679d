import type { ReactElement } from "react";
import type { JsonValue } from "../../../../lib/engine/generated.ts";
import { objectIn } from "../../../../lib/engine/json.ts";
import { last } from "../../../../lib/engine/place.ts";
import { operationOf } from "../../../../lib/scenario/blanks.ts";
import type { Path } from "../../../../lib/scenario/paths.ts";
import { valueAt } from "../../../../lib/scenario/paths.ts";
import { useCompare } from "../../../state/compare.ts";
import { useNavigation } from "../../../state/navigation.ts";
import { useOverview, useSnapshot } from "../../../state/session.ts";
import { scrub } from "../../../state/stepping.ts";
import { useForm } from "../form.ts";
import { Field } from "./Field.tsx";
import { Fields, List, MoreFields, useFieldKeys } from "./groups.tsx";

export function ProgramForm(): ReactElement {
  const snapshot = useSnapshot();
  const overview = useOverview();
  const screen = useNavigation((state) => state.screen);
  const show = (operation: number): void => {
    const action = overview.starts[operation];
    if (action === undefined || operation === snapshot.position.operation) return;
    scrub(() => ({ action, event: 0 }));
    if (screen === "Compare") useCompare.setState({ place: { action, event: last } });
  };
  return (
    <>
      <Operations
        path={["program"]}
        current={snapshot.position.operation}
        onFocus={show}
        placeOf={(operation) => ({ operation, iteration: 0, event: 0 })}
      />
      <p className="description">
        What you do on the stage is recorded here too: accesses, flipped bits, and everything under “More”.
      </p>
    </>
  );
}

function Operations(props: Omit<Parameters<typeof List>[0], "noun" | "fresh" | "children">): ReactElement {
  const { document } = useForm();
  const { guest } = useOverview().lane;
  return (
    <List {...props} noun="operation" fresh={() => operationOf("read", {}, document, guest)}>
      {(path) => <Operation path={path} />}
    </List>
  );
}

function Operation({ path }: { path: Path }): ReactElement {
  const { document, set } = useForm();
  const { guest } = useOverview().lane;
  const operation = objectIn(valueAt(document, path));
  const [required, optional] = useFieldKeys(path, ["op", "say", "program"]);
  const isEdit = required.length === 0 && optional.includes("address");
  const [main, more] = [
    isEdit ? ["address"] : required,
    optional.filter((key) => key !== "address" && key !== "expect"),
  ];
  const choose = (op: JsonValue = "read"): void => set(path, operationOf(String(op), operation, document, guest));
  return (
    <>
      <Field path={[...path, "op"]} onChoose={choose} />
      <Fields path={path} keys={main} />
      <Field wide rows={2} path={[...path, "say"]} fallback="What should the reader notice here?" />
      {more.length > 0 && (
        <MoreFields name="More" path={path} keys={more}>
          {optional.includes("expect") &&
            ["physical", "value", "fault"].map((key) => (
              <Field key={key} path={[...path, "expect", key]} label={`Expected ${key}`} fallback="any" />
            ))}
        </MoreFields>
      )}
      {String(operation.op).toLowerCase() === "repeat" && <Operations path={[...path, "program"]} />}
    </>
  );
}
