import { lazy, type ReactElement, useRef, useState } from "react";
import type { Radix } from "../narration/notation.ts";
import { type Screen, useWalk } from "../walk/context.ts";
import { examples } from "../walk/examples.ts";
import { Loading } from "../walk/Loading.tsx";
import { download, stemOf } from "./download.ts";

const PasteDialog = lazy(() => import("./PasteDialog.tsx"));
const screens: Screen[] = ["Walk", "Compare", "Lab"];

export function Header(): ReactElement {
  const { store, source, canUndo, inspect, screen, show, preferences, setPreferences } = useWalk();
  const [pasting, setPasting] = useState(false);
  const picker = useRef<HTMLInputElement>(null);
  const otherTheme = preferences.theme === "dark" ? "light" : "dark";
  const help = (): void => {
    show("Walk");
    inspect({ page: "help" });
  };
  return (
    <div className="toolbar">
      <h1>Pagewalk</h1>
      <nav aria-label="Screens">
        {screens.map((name) => (
          <button key={name} type="button" aria-current={name === screen && "page"} onClick={() => show(name)}>
            {name}
          </button>
        ))}
      </nav>
      <ScenarioPicker />
      <button type="button" onClick={() => picker.current?.click()}>
        Open…
      </button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          if (currentTarget.files?.length) store.openFiles([...currentTarget.files]);
          // So that choosing the same file again, once mended, opens it again.
          currentTarget.value = "";
        }}
      />
      <button type="button" onClick={() => setPasting(true)}>
        Paste…
      </button>
      {pasting && (
        <Loading>
          <PasteDialog onClose={() => setPasting(false)} />
        </Loading>
      )}
      <button type="button" onClick={() => download(`${stemOf(source.name)}.json`, source.text, "application/json")}>
        Save
      </button>
      <button type="button" aria-disabled={!canUndo} onClick={() => store.undo()}>
        Undo
      </button>
      <select
        className="pushed"
        aria-label="Numbers"
        value={preferences.radix}
        onChange={(event) => setPreferences({ radix: event.target.value as Radix })}
      >
        <option value="hex">Hex</option>
        <option value="binary">Binary</option>
        <option value="decimal">Decimal</option>
      </select>
      <button type="button" onClick={() => setPreferences({ theme: otherTheme })}>
        {otherTheme === "dark" ? "Dark" : "Light"} theme
      </button>
      <button type="button" onClick={help}>
        Help
      </button>
    </div>
  );
}

function ScenarioPicker(): ReactElement {
  const { store, source, overview } = useWalk();
  const shipped = examples.find(({ id }) => id === source.name && !source.edited);
  return (
    <select
      className="scenario"
      aria-label="Scenario"
      value={shipped?.id ?? ""}
      onChange={(event) => store.openExample(event.target.value)}
    >
      {!shipped && <option value="">{`${overview.title ?? source.name}${source.edited ? " (changed)" : ""}`}</option>}
      {[...new Set(examples.map(({ group }) => group))].map((group) => (
        <optgroup key={group} label={group}>
          {examples
            .filter((example) => example.group === group)
            .map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
        </optgroup>
      ))}
    </select>
  );
}
