import { lazy, type ReactElement, useRef, useState } from "react";
import type { Radix } from "../narration/notation.ts";
import { useWalk } from "../walk/context.ts";
import { examples } from "../walk/examples.ts";
import { Loading } from "../walk/Loading.tsx";
import { writtenIn } from "../walk/source.ts";
import { screens } from "../walk/view.ts";
import { saveScenario } from "./download.ts";
import { Menu } from "./Menu.tsx";

const dialogs = {
  paste: lazy(() => import("./PasteDialog.tsx")),
  gallery: lazy(() => import("./Gallery.tsx")),
  embed: lazy(() => import("../embed/EmbedDialog.tsx")),
  presenter: lazy(() => import("../embed/Presenter.tsx")),
  share: lazy(() => import("../share/ShareDialog.tsx")),
};

export function Header(): ReactElement {
  const walk = useWalk();
  const { store, overview, canUndo, inspect, screen, show, drawer, setDrawer, preferences, setPreferences } = walk;
  const [dialog, setDialog] = useState<keyof typeof dialogs>();
  const picker = useRef<HTMLInputElement>(null);
  const otherTheme = preferences.theme === "dark" ? "Light" : "Dark";
  const help = (): void => {
    show("Walk");
    inspect({ page: "help" });
  };
  const startAnew = async (): Promise<void> => {
    const { blankScenario } = await import("../edit/blanks.ts");
    if (await store.open(blankScenario())) setDrawer("About");
  };
  const Opened = dialog && dialogs[dialog];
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
      <button type="button" onClick={() => setDialog("gallery")}>
        Browse
      </button>
      <Menu
        name="File"
        items={[
          ["New", startAnew],
          ["Open…", () => picker.current?.click()],
          ["Paste…", () => setDialog("paste")],
          ["Recent drafts…", () => setDialog("gallery")],
          ["Save", () => saveScenario(writtenIn(walk), overview)],
        ]}
      />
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
      <button type="button" aria-disabled={!canUndo} onClick={() => store.travel("undo")}>
        Undo
      </button>
      <button
        type="button"
        id="edit"
        aria-expanded={drawer !== undefined}
        onClick={() => setDrawer(drawer ? undefined : "Program")}
      >
        Edit
      </button>
      <button type="button" onClick={() => setDialog("share")}>
        Share
      </button>
      <Menu
        name="Embed"
        items={[
          ["Embed or export…", () => setDialog("embed")],
          ["Choose stops", () => setDrawer("Stops")],
          ["Present", () => setDialog("presenter")],
        ]}
      />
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
      <button
        type="button"
        aria-label={`${otherTheme} theme`}
        onClick={() => setPreferences({ theme: otherTheme === "Dark" ? "dark" : "light" })}
      >
        {otherTheme}
      </button>
      <button type="button" onClick={help}>
        Help
      </button>
      {Opened && (
        <Loading>
          <Opened onClose={() => setDialog(undefined)} />
        </Loading>
      )}
    </div>
  );
}

function ScenarioPicker(): ReactElement {
  const { store, source, overview } = useWalk();
  const shipped = examples.find(({ id }) => id === source.name && source.shipped);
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
