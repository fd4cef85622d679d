import { type KeyboardEvent, lazy, type ReactElement, useEffect, useMemo, useRef } from "react";
import type { JsonObject } from "../../../lib/engine/json.ts";
import { isDump, objectIn } from "../../../lib/engine/json.ts";
import { pathText, treeOf } from "../../../lib/engine/syntax.ts";
import { patched } from "../../../lib/scenario/patch.ts";
import { asOwn, revised } from "../../../lib/scenario/revise.ts";
import { scriptScheme } from "../../../lib/scenario/scripts.ts";
import { returnToLastGood, travel, typeText } from "../../state/editing.ts";
import { useHistory } from "../../state/history.ts";
import type { DrawerTab } from "../../state/navigation.ts";
import { setDrawer } from "../../state/navigation.ts";
import { useOverview, useSession, useWritten } from "../../state/session.ts";
import { keyName } from "../../ui/keys.ts";
import { Loading } from "../../ui/Loading.tsx";
import { useBrokenStops } from "./broken-stops.ts";
import { type Form, FormContext } from "./form.ts";
import { AboutForm } from "./forms/AboutForm.tsx";
import { MachineForm } from "./forms/MachineForm.tsx";
import { MemoryForm } from "./forms/MemoryForm.tsx";
import { ProgramForm } from "./forms/ProgramForm.tsx";
import { RegionMover } from "./forms/RegionMover.tsx";
import { SchemesForm } from "./forms/SchemesForm.tsx";
import { StopsForm } from "./forms/StopsForm.tsx";
import "../../ui/styles/edit.css";

const JsonEditor = lazy(() => import("./JsonEditor.tsx"));
const ScriptEditor = lazy(() => import("./ScriptEditor.tsx"));
const forms = {
  About: AboutForm,
  Machine: MachineForm,
  Schemes: SchemesForm,
  Memory: MemoryForm,
  Program: ProgramForm,
  Stops: StopsForm,
};
const travels: Record<string, "undo" | "redo"> = {
  "Control+z": "undo",
  "Control+Shift+z": "redo",
  "Control+y": "redo",
};

export default function Drawer({ tab: wanted }: { tab: DrawerTab }): ReactElement {
  const typed = useSession((state) => state.typed);
  const overview = useOverview();
  const scripted = [[overview.lane.label, overview.lane.scheme], ...overview.lanes].find(
    ([, scheme]) => scheme === scriptScheme,
  )?.[0];
  const tabs = [...Object.keys(forms), ...(scripted === undefined ? [] : ["Script"]), "JSON"] as DrawerTab[];
  const tab = tabs.includes(wanted) ? wanted : "Schemes";
  const canRedo = useHistory(({ future }) => future.length > 0);
  const written = useWritten();
  const value = useMemo(() => treeOf(written.text)?.value, [written.text]);
  const document = objectIn(value);
  const brokenStops = useBrokenStops();
  // Each letter typed into a field changes the document as it was before the first. So a name that passes through
  // another on its way takes none of that one's uses.
  const typing = useRef<{ field?: string; before: JsonObject; text: string }>(undefined);
  const set: Form["set"] = (path, part, at, changed = Array.isArray(part) ? undefined : path) => {
    const field = at ? undefined : changed && pathText(changed);
    const goesOn = field !== undefined && field === typing.current?.field && written.text === typing.current.text;
    const before = (goesOn && typing.current?.before) || asOwn(written, document);
    typing.current = { field, before, text: patched(written.text, revised(before, overview.lanes, path, part)) };
    typeText(typing.current.text, field, at);
  };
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
    travel(direction);
  };
  const diagnostic = typed?.diagnostic ?? overview.lane.warnings[0];
  const [broken] = brokenStops;
  const Shown = tab === "JSON" || tab === "Script" ? undefined : forms[tab];
  return (
    <aside className="drawer" aria-label="Edit" onKeyDown={onKeyDown}>
      <FormContext value={{ document, diagnostic: typed?.diagnostic, set, brokenStops }}>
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
        {tab !== "JSON" && document !== value ? (
          <p className="form description">The forms come back once the text is a JSON object again.</p>
        ) : Shown ? (
          <div key={tab} className="scrolls form">
            <Shown />
          </div>
        ) : (
          <Loading>{tab === "JSON" ? <JsonEditor /> : <ScriptEditor label={scripted ?? ""} />}</Loading>
        )}
        <footer>
          <div role="status" className={diagnostic || broken ? "caution" : "description"}>
            {diagnostic ? (
              <>
                {!(diagnostic.scriptLine && tab === "Script") && (
                  <button
                    type="button"
                    className="link"
                    onClick={() => setDrawer(diagnostic.scriptLine && scripted ? "Script" : "JSON")}
                  >
                    {[diagnostic.file, diagnostic.line && `Line ${diagnostic.line}`, diagnostic.path]
                      .filter(Boolean)
                      .join(" · ") || "The text"}
                  </button>
                )}
                <p>
                  <strong>{diagnostic.message}</strong> {diagnostic.hint}
                </p>
                {typed && <RegionMover />}
                {typed && (
                  <small>
                    The picture shows the last good version.{" "}
                    <button type="button" className="link" onClick={returnToLastGood}>
                      Go back to it
                    </button>
                  </small>
                )}
              </>
            ) : broken ? (
              <p>
                <button
                  type="button"
                  className="link"
                  onClick={() => setDrawer("Stops")}
                >{`Stop ${broken[0] + 1}`}</button>
                {` cannot be shown. ${broken[1].message}`}
              </p>
            ) : (
              "The picture follows as you type."
            )}
          </div>
          <button type="button" aria-disabled={!canRedo} onClick={() => travel("redo")}>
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
