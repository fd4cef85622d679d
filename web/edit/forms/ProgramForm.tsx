import type { ReactElement } from "react";
import type { JsonValue } from "../../engine/generated.ts";
import { objectIn } from "../../engine/json.ts";
import { useWalk } from "../../walk/context.ts";
import { comparisonAt } from "../../walk/view.ts";
import { operationOf } from "../blanks.ts";
import { useForm } from "../form.ts";
import { type Path, valueAt } from "../shapes.ts";
import { Field } from "./Field.tsx";
import { Fields, List, MoreFields, useKeys } from "./groups.tsx";

export function ProgramForm(): ReactElement {
  const { store, snapshot, overview, screen } = useWalk();
  const show = (operation: number): void => {
    const action = overview.starts[operation];
    if (action === undefined || operation === snapshot.position.operation) return;
    store.scrub(() => ({ action, event: 0 }));
    if (screen === "Compare") store.compare({ place: comparisonAt(action).place });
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
  const { guest } = useWalk().overview.lane;
  return (
    <List {...props} noun="operation" fresh={() => operationOf("read", {}, document, guest)}>
      {(path) => <Operation path={path} />}
    </List>
  );
}

function Operation({ path }: { path: Path }): ReactElement {
  const { document, set } = useForm();
  const { guest } = useWalk().overview.lane;
  const operation = objectIn(valueAt(document, path));
  const [required, optional] = useKeys(path, ["op", "say", "program"]);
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
