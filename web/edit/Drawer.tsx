import { type KeyboardEvent, lazy, type ReactElement, useEffect, useMemo, useRef } from "react";
import { objectIn } from "../engine/json.ts";
import { type DrawerTab, useWalk } from "../walk/context.ts";
import { keyName } from "../walk/keys.ts";
import { Loading } from "../walk/Loading.tsx";
import { writtenIn } from "../walk/source.ts";
import { type Form, FormContext, withValue } from "./form.ts";
import { AboutForm } from "./forms/AboutForm.tsx";
import { MachineForm } from "./forms/MachineForm.tsx";
import { isDump, MemoryForm } from "./forms/MemoryForm.tsx";
import { ProgramForm } from "./forms/ProgramForm.tsx";
import { RegionMover } from "./forms/RegionMover.tsx";
import { SchemesForm } from "./forms/SchemesForm.tsx";
import { StopsForm } from "./forms/StopsForm.tsx";
import { pathText, treeOf } from "./jsonc.ts";
import { revised } from "./revise.ts";
import "../styles/edit.css";

const JsonEditor = lazy(() => import("./JsonEditor.tsx"));
const forms = {
  About: AboutForm,
  Machine: MachineForm,
  Schemes: SchemesForm,
  Memory: MemoryForm,
  Program: ProgramForm,
  Stops: StopsForm,
};
const tabs = [...Object.keys(forms), "JSON"] as DrawerTab[];
const travels: Record<string, "undo" | "redo"> = {
  "Control+z": "undo",
  "Control+Shift+z": "redo",
  "Control+y": "redo",
};

export default function Drawer({ tab }: { tab: DrawerTab }): ReactElement {
  const walk = useWalk();
  const { store, typed, overview, canRedo, setDrawer } = walk;
  const written = writtenIn(walk);
  const value = useMemo(() => treeOf(written.text)?.value, [written.text]);
  const document = objectIn(value);
  const set: Form["set"] = (path, part, at) =>
    store.type(
      revised(written, objectIn(withValue(document, path, part))),
      at || Array.isArray(part) ? undefined : pathText(path),
      at,
    );
  const current = useRef<HTMLButtonElement>(null);
  useEffect(() => current.current?.focus(), []);

  const close = (): void => {
    setDrawer(undefined);
    window.document.getElementById("edit")?.focus();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const key = keyName(event.nativeEvent);
    const direction = travels[key];
    if (key === "Escape" && !event.defaultPrevented) close();
    if (!direction) return;
    event.preventDefault();
    store.travel(direction);
  };
  const problem = typed?.problem ?? overview.lane.warnings[0];
  const Shown = tab === "JSON" ? undefined : forms[tab];
  return (
    <aside className="drawer" aria-label="Edit" onKeyDown={onKeyDown}>
      <FormContext value={{ document, problem: typed?.problem, set }}>
        <nav className="parts" aria-label="Parts of the scenario">
          {tabs.map((name) => (
            <button
              key={name}
              ref={name === tab ? current : undefined}
              type="button"
              aria-current={name === tab && "page"}
              onClick={() => setDrawer(name)}
            >
              {name === "Memory" && !isDump(document) ? "Processes" : name}
            </button>
          ))}
        </nav>
        {Shown ? (
          <div key={tab} className="scrolls form">
            {document === value ? (
              <Shown />
            ) : (
              <p className="description">The forms come back once the text is a JSON object again.</p>
            )}
          </div>
        ) : (
          <Loading>
            <JsonEditor />
          </Loading>
        )}
        <footer>
          <div role="status" className={problem ? "caution" : "description"}>
            {problem ? (
              <>
                <button type="button" className="link" onClick={() => setDrawer("JSON")}>
                  {[problem.file, problem.line && `Line ${problem.line}`, problem.path].filter(Boolean).join(" · ") ||
                    "The text"}
                </button>
                <p>
                  <strong>{problem.message}</strong> {problem.hint}
                </p>
                {typed && <RegionMover />}
                {typed && <small>The picture shows the last good version.</small>}
              </>
            ) : (
              "The picture follows as you type."
            )}
          </div>
          <button type="button" aria-disabled={!canRedo} onClick={() => store.travel("redo")}>
            Redo
          </button>
          <button type="button" onClick={close}>
            Close
          </button>
        </footer>
      </FormContext>
    </aside>
  );
}
