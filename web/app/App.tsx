import { lazy, type ReactElement, useLayoutEffect } from "react";
import { WalkScreen } from "../features/walk/WalkScreen.tsx";
import { BrokenTextNote, ImportNote } from "../panels/FailureBanner.tsx";
import { useArrival } from "../state/address-bar.ts";
import { useLesson } from "../state/lesson.ts";
import { showsScenario, useDrawer, useNavigation } from "../state/navigation.ts";
import { enterScreen } from "../state/opening.ts";
import { useTheme } from "../state/preferences.ts";
import { useSession } from "../state/session.ts";
import { loadCore } from "../state/workers/client.ts";
import { Loading } from "../ui/Loading.tsx";
import { applyTheme } from "../ui/theme.ts";
import { Arriving } from "./Arriving.tsx";
import { DraftNote } from "./DraftNote.tsx";
import { Header } from "./Header.tsx";
import { useIncomingFiles } from "./incoming.ts";

// Its forms parse the text, which takes the core.
const Drawer = lazy(() => loadCore().then(() => import("../features/edit/Drawer.tsx")));
const LessonPanel = lazy(() => import("../features/learn/LessonPanel.tsx"));
const screens = {
  Walk: WalkScreen,
  Compare: lazy(() => import("../features/compare/CompareScreen.tsx")),
  Lab: lazy(() => import("../features/lab/LabScreen.tsx")),
  Papers: lazy(() => import("../features/papers/PapersScreen.tsx")),
  Learn: lazy(() => import("../features/learn/LearnScreen.tsx")),
  Practice: lazy(() => import("../features/practice/PracticeScreen.tsx")),
  Teach: lazy(() => loadCore().then(() => import("../features/teach/TeachScreen.tsx"))),
};

export function App(): ReactElement {
  const [screen, drawer, lesson, theme] = [
    useNavigation((state) => state.screen),
    useDrawer(),
    useLesson(),
    useTheme(),
  ];
  const origin = useSession((state) => state.source.origin);
  const isBroken = useSession((state) => state.typed?.diagnostic !== undefined);
  const arrival = useArrival((state) => state.stop);
  const swept = useSession((state) => state.source.swept?.part);
  const dropping = useIncomingFiles();
  const beside = showsScenario(screen) ? ((lesson && "Lesson") ?? drawer) : undefined;

  useLayoutEffect(() => applyTheme(theme), [theme]);

  if (arrival) return <Arriving stop={arrival} />;
  const Shown = screens[screen];
  return (
    <div className="frame" data-dropping={dropping || undefined} data-editing={beside}>
      <header>
        <Header />
        <DraftNote />
        {isBroken && !drawer && <BrokenTextNote />}
        {swept && screen !== "Lab" && showsScenario(screen) && (
          <div className="import-note">
            <p role="status">{`This is ${swept}.`}</p>
            <button type="button" onClick={() => enterScreen("Lab")}>
              Back to Lab
            </button>
          </div>
        )}
        {origin && (
          <Loading>
            <ImportNote origin={origin} />
          </Loading>
        )}
      </header>
      <Loading key={screen}>
        <Shown />
      </Loading>
      {beside && (
        <div className="side">
          <Loading>{lesson && <LessonPanel key={lesson.source.id} lesson={lesson} />}</Loading>
          <Loading>{drawer && <Drawer tab={drawer} />}</Loading>
        </div>
      )}
    </div>
  );
}
