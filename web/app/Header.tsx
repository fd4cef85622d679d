import { lazy, type ReactElement, useRef, useState } from "react";
import { examples } from "../../lib/scenario/examples.ts";
import { screens } from "../../lib/scenario/view.ts";
import type { Radix } from "../../lib/text/notation.ts";
import { travel } from "../state/editing.ts";
import { openFiles, saveOpenScenario } from "../state/files.ts";
import { useHistory } from "../state/history.ts";
import { setDrawer, showScreen, useDrawer, useNavigation } from "../state/navigation.ts";
import { enterScreen, openExample, openSource } from "../state/opening.ts";
import { usePreferences, useTheme } from "../state/preferences.ts";
import { useOverview, useSource } from "../state/session.ts";
import { inspect } from "../state/walk.ts";
import { Loading } from "../ui/Loading.tsx";
import { Menu } from "../ui/Menu.tsx";

const dialogs = {
  paste: lazy(() => import("../features/open/PasteDialog.tsx")),
  gallery: lazy(() => import("../features/open/Gallery.tsx")),
  embed: lazy(() => import("../features/embed/EmbedDialog.tsx")),
  presenter: lazy(() => import("../features/embed/Presenter.tsx")),
  share: lazy(() => import("../features/share/ShareDialog.tsx")),
};

export function Header(): ReactElement {
  const canUndo = useHistory(({ past }) => past.length > 0);
  const screen = useNavigation((state) => state.screen);
  const drawer = useDrawer();
  const theme = useTheme();
  const radix = usePreferences((state) => state.radix);
  const [dialog, setDialog] = useState<keyof typeof dialogs>();
  const picker = useRef<HTMLInputElement>(null);
  const otherTheme = theme === "dark" ? "Light" : "Dark";
  const help = (): void => {
    showScreen("Walk");
    inspect({ page: "help" });
  };
  const startAnew = async (): Promise<void> => {
    const { blankScenario } = await import("../../lib/scenario/blanks.ts");
    if (await openSource(blankScenario())) setDrawer("About");
  };
  const Opened = dialog && dialogs[dialog];
  return (
    <div className="toolbar">
      <h1>Pagewalk</h1>
      <nav aria-label="Screens">
        {screens.map((name) => (
          <button key={name} type="button" aria-current={name === screen && "page"} onClick={() => enterScreen(name)}>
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
          ["Save", saveOpenScenario],
        ]}
      />
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          if (currentTarget.files?.length) openFiles([...currentTarget.files]);
          // So that choosing the same file again, once mended, opens it again.
          currentTarget.value = "";
        }}
      />
      <button type="button" aria-disabled={!canUndo} onClick={() => travel("undo")}>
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
        value={radix}
        onChange={(event) => usePreferences.setState({ radix: event.target.value as Radix })}
      >
        <option value="hex">Hex</option>
        <option value="binary">Binary</option>
        <option value="decimal">Decimal</option>
      </select>
      <button
        type="button"
        aria-label={`${otherTheme} theme`}
        onClick={() => usePreferences.setState({ theme: otherTheme === "Dark" ? "dark" : "light" })}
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
  const source = useSource();
  const overview = useOverview();
  const shipped = examples.find(({ id }) => id === source.name && source.shipped);
  return (
    <select
      className="scenario"
      aria-label="Scenario"
      value={shipped?.id ?? ""}
      onChange={(event) => openExample(event.target.value)}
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
