import { lazy, type ReactElement, useState } from "react";
import { type Screen, screens } from "../../lib/scenario/view.ts";
import { filePickerId, openDialog, useDialog } from "../state/dialogs.ts";
import { travel } from "../state/editing.ts";
import { openFiles } from "../state/files.ts";
import { useHistory } from "../state/history.ts";
import { setDrawer, useDrawer, useNavigation } from "../state/navigation.ts";
import { enterScreen } from "../state/opening.ts";
import { useOverview, useSource } from "../state/session.ts";
import { Loading } from "../ui/Loading.tsx";
import { MainMenu } from "./MainMenu.tsx";

const dialogs = {
  paste: lazy(() => import("../features/open/PasteDialog.tsx")),
  gallery: lazy(() => import("../features/open/Gallery.tsx")),
  embed: lazy(() => import("../features/embed/EmbedDialog.tsx")),
  presenter: lazy(() => import("../features/embed/Presenter.tsx")),
  share: lazy(() => import("../features/share/ShareDialog.tsx")),
};

/** These join the others once they or Learn have been opened, so that the first screen stays calm. */
const course: Screen[] = ["Practice", "Teach"];

export function Header(): ReactElement {
  const canUndo = useHistory(({ past }) => past.length > 0);
  const [drawer, { name: dialog }] = [useDrawer(), useDialog()];
  const Opened = dialog && dialogs[dialog];
  return (
    <div className="toolbar">
      <h1>Pagewalk</h1>
      <ScreenButtons />
      <ScenarioButton />
      <div className="actions">
        {canUndo && (
          <button type="button" className="roomy" onClick={() => travel("undo")}>
            Undo
          </button>
        )}
        <button
          type="button"
          id="edit"
          aria-expanded={drawer !== undefined}
          onClick={() => setDrawer(drawer ? undefined : "Program")}
        >
          Edit
        </button>
        <button type="button" className="roomy" onClick={() => openDialog("share")}>
          Share
        </button>
        <MainMenu />
      </div>
      <input
        id={filePickerId}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          if (currentTarget.files?.length) openFiles([...currentTarget.files]);
          // So that choosing the same file again, once mended, opens it again.
          currentTarget.value = "";
        }}
      />
      {Opened && (
        <Loading>
          <Opened onClose={() => openDialog(undefined)} />
        </Loading>
      )}
    </div>
  );
}

function ScreenButtons(): ReactElement {
  const screen = useNavigation((state) => state.screen);
  const [opened, setOpened] = useState<Screen[]>([]);
  if (!opened.includes(screen)) setOpened([...opened, screen]);
  const shown = screens.filter((name) => !course.includes(name) || opened.includes("Learn") || opened.includes(name));
  return (
    <nav aria-label="Screens">
      {shown.map((name) => (
        <button key={name} type="button" aria-current={name === screen && "page"} onClick={() => enterScreen(name)}>
          {name}
        </button>
      ))}
    </nav>
  );
}

function ScenarioButton(): ReactElement {
  const [source, overview] = [useSource(), useOverview()];
  return (
    <button
      type="button"
      className="scenario opens"
      title="Examples and drafts"
      data-example={source.shipped ? source.name : undefined}
      onClick={() => openDialog("gallery")}
    >
      <span>{`${overview.title ?? source.name}${source.edited ? " (changed)" : ""}`}</span>
    </button>
  );
}
