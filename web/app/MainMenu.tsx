import type { ReactElement } from "react";
import { isDump, objectIn } from "../../lib/engine/json.ts";
import type { Radix } from "../../lib/text/notation.ts";
import { capitalized } from "../../lib/text/notation.ts";
import { openDialog, pickFiles } from "../state/dialogs.ts";
import { rewrite, travel } from "../state/editing.ts";
import { saveOpenScenario } from "../state/files.ts";
import { isLessonOpen } from "../state/lesson.ts";
import { setDrawer, showScreen } from "../state/navigation.ts";
import { openSource } from "../state/opening.ts";
import { usePreferences, useTheme } from "../state/preferences.ts";
import { useSession } from "../state/session.ts";
import { useWalkScreen } from "../state/walk.ts";
import type { MenuItem } from "../ui/Menu.tsx";
import { Menu, MenuItems } from "../ui/Menu.tsx";

async function startAnew(): Promise<void> {
  const { blankScenario } = await import("../../lib/scenario/blanks.ts");
  if (await openSource(blankScenario())) setDrawer("About");
}

/** Opens the scenario's script, or adds a blank one. A dump or a lesson is no place to start one. */
async function writeDesign(): Promise<void> {
  const { added } = await import("../../lib/scenario/lanes.ts");
  const { blankScenario } = await import("../../lib/scenario/blanks.ts");
  const { overview } = useSession.getState();
  const isOpen =
    overview.lanes.some(([, scheme]) => scheme === "script") ||
    (!(isDump(objectIn(overview.document)) || isLessonOpen()) && (await rewrite(...added(overview, "script")))) ||
    (await openSource(blankScenario(["script", "nested"])));
  if (isOpen) setDrawer("Script");
}

function inWalk(state: Partial<ReturnType<typeof useWalkScreen.getState>>): () => void {
  return () => {
    showScreen("Walk");
    useWalkScreen.setState(state);
  };
}

/** Everything that is not on the screen. */
export function MainMenu(): ReactElement {
  const structures = useSession((state) => state.snapshot.structures);
  const [otherTheme, radix] = [
    useTheme() === "dark" ? "light" : "dark",
    usePreferences((state) => state.radix),
  ] as const;
  const face = (
    <svg viewBox="0 0 14 14" aria-hidden="true">
      <path d="M0,2H14M0,7H14M0,12H14" />
    </svg>
  );
  return (
    <Menu name="Menu" face={face} className="main-menu">
      <div>
        <MenuItems
          heading="Look inside"
          items={[
            ...structures.map(
              ({ id, title, used, capacity }): MenuItem => [
                title,
                inWalk({ inspection: { structure: id } }),
                capacity === null ? undefined : capacity === 0 ? "off" : `${used}/${capacity}`,
              ],
            ),
            ["All counters", inWalk({ inspection: { page: "counters" } })],
            ["Prices in cycles", inWalk({ inspection: { page: "costs" } })],
            ["All steps", inWalk({ inspection: { page: "steps" } })],
            ["The picture as text", inWalk({ inspection: { page: "text" } })],
          ]}
        />
      </div>
      <div>
        <MenuItems
          heading="Change"
          items={[
            ["Try an address", inWalk({ trying: true })],
            ["Scheme and machine", inWalk({ editingMachine: true })],
            ["Write your own design", writeDesign],
            ["Undo the last change", () => travel("undo")],
          ]}
        />
        <MenuItems
          heading="File"
          items={[
            ["New", startAnew],
            ["Open…", pickFiles],
            ["Paste…", () => openDialog("paste")],
            ["Examples and drafts…", () => openDialog("gallery")],
            ["Save", saveOpenScenario],
          ]}
        />
      </div>
      <div>
        <MenuItems
          heading="Show others"
          items={[
            ["Share a link…", () => openDialog("share")],
            ["Embed or export…", () => openDialog("embed")],
            ["Choose stops", () => setDrawer("Stops")],
            ["Present", () => openDialog("presenter")],
          ]}
        />
        <MenuItems
          heading="Course"
          items={[
            ["Practise problems", () => showScreen("Practice")],
            ["Set and mark homework", () => showScreen("Teach")],
            ["Ask about this", async () => (await import("../state/teaching.ts")).askAboutThis()],
          ]}
        />
        <MenuItems
          heading="This page"
          items={[
            [`${capitalized(otherTheme)} theme`, () => usePreferences.setState({ theme: otherTheme })],
            ["Help", inWalk({ inspection: { page: "help" } })],
          ]}
        />
        <label className="ticked">
          Numbers
          <select value={radix} onChange={(event) => usePreferences.setState({ radix: event.target.value as Radix })}>
            <option value="hex">Hex</option>
            <option value="binary">Binary</option>
            <option value="decimal">Decimal</option>
          </select>
        </label>
      </div>
    </Menu>
  );
}
