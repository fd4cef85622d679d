import type { ReactElement } from "react";
import { firstExample, firstLesson, papersTopic } from "../../../lib/scenario/examples.ts";
import { openDialog, pickFiles } from "../../state/dialogs.ts";
import { isFirst } from "../../state/moves.ts";
import { useDrawer } from "../../state/navigation.ts";
import { openExample } from "../../state/opening.ts";
import { useSession } from "../../state/session.ts";
import { useViewOptions } from "../../state/views.ts";
import { useWalkScreen } from "../../state/walk.ts";

/** The first step of a first visit, where offers take the place of controls. */
export function useIsWelcome(): boolean {
  const isOpening = useSession(
    ({ source, snapshot }) => Boolean(source.shipped) && source.name === firstExample.name && isFirst(snapshot),
  );
  const isUntouched = useWalkScreen(({ trying, editingMachine }) => !trying && !editingMachine);
  const [{ view }, drawer] = [useViewOptions(), useDrawer()];
  return isOpening && isUntouched && view === "path" && !drawer;
}

export function Welcome(): ReactElement {
  const offers: [string, string, () => unknown][] = [
    ["Start the first lesson", "New to page tables? It takes five minutes.", () => openExample(firstLesson)],
    ["See the five papers", "Five ways to make this walk cheaper.", () => openDialog("gallery", papersTopic)],
    ["Open a file", "A scenario, a trace or a page-table dump.", pickFiles],
  ];
  return (
    <div className="details offers">
      {offers.map(([title, remark, act]) => (
        <button key={title} type="button" onClick={act}>
          <strong>{title}</strong> <small>{remark}</small>
        </button>
      ))}
    </div>
  );
}
