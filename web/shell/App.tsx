import { lazy, type ReactElement, startTransition, useLayoutEffect, useState, useSyncExternalStore } from "react";
import type { TableRef } from "../engine/generated.ts";
import { useLesson } from "../learn/lesson.ts";
import { notationFor } from "../narration/notation.ts";
import { DraftKeeper } from "../share/DraftKeeper.tsx";
import { cssVariables, palettes } from "../stage/palette.ts";
import { type DrawerTab, type Inspection, type Walk, WalkContext } from "../walk/context.ts";
import { Loading } from "../walk/Loading.tsx";
import { usePreferences } from "../walk/preferences.ts";
import type { WalkStore } from "../walk/store.ts";
import { WalkScreen } from "../walk/WalkScreen.tsx";
import { Header } from "./Header.tsx";
import { useIncomingFiles } from "./incoming.ts";
import { BrokenTextNote, ImportNote } from "./TroubleBanner.tsx";

const Drawer = lazy(() => import("../edit/Drawer.tsx"));
const LessonPanel = lazy(() => import("../learn/LessonPanel.tsx"));
const screens = {
  Walk: WalkScreen,
  Compare: lazy(() => import("../compare/CompareScreen.tsx")),
  Lab: lazy(() => import("../lab/LabScreen.tsx")),
  Learn: lazy(() => import("../learn/LearnScreen.tsx")),
  Practice: lazy(() => import("../practice/PracticeScreen.tsx")),
};

export function App({ store }: { store: WalkStore }): ReactElement {
  const state = useSyncExternalStore(store.subscribe, store.getState);
  const [preferences, setPreferences] = usePreferences();
  const [drawer, setDrawer] = useState<DrawerTab>();
  const [inspection, setInspection] = useState<Inspection>();
  const dropping = useIncomingFiles(store);
  const [lesson, leaveLesson] = useLesson(state);
  const isSandbox = !["Learn", "Practice"].includes(state.screen);
  const beside = isSandbox ? (drawer ?? (lesson && "Lesson")) : undefined;
  const { theme, radix } = preferences;
  useLayoutEffect(() => {
    const { style } = document.documentElement;
    for (const [name, value] of [...cssVariables(palettes[theme]), ["color-scheme", theme] as const])
      style.setProperty(name, value);
  }, [theme]);

  const walk: Walk = {
    ...state,
    store,
    say: notationFor(state.overview.lane, radix),
    select: (entry: TableRef | undefined) => store.select(entry),
    inspection,
    // As a transition, so that the picture stays until the inspector's code has arrived.
    inspect: (next) => startTransition(() => setInspection(next)),
    show: (next) => {
      setInspection(undefined);
      store.show(next);
    },
    drawer: isSandbox ? drawer : undefined,
    setDrawer: (tab) => {
      if (!isSandbox && store.getState().screen === state.screen) store.show("Walk");
      setDrawer(tab);
    },
    preferences,
    setPreferences,
  };
  const Shown = screens[state.screen];
  return (
    <WalkContext value={walk}>
      <div className="frame" data-dropping={dropping || undefined} data-editing={beside}>
        <header>
          <Header />
          <DraftKeeper />
          {state.typed?.problem && !drawer && <BrokenTextNote />}
          {state.source.origin && (
            <Loading>
              <ImportNote origin={state.source.origin} />
            </Loading>
          )}
        </header>
        <Loading key={state.screen}>
          <Shown />
        </Loading>
        {beside && (
          <Loading>
            {drawer ? (
              <Drawer tab={drawer} />
            ) : (
              lesson && <LessonPanel key={lesson.source.id} lesson={lesson} onClose={leaveLesson} />
            )}
          </Loading>
        )}
      </div>
    </WalkContext>
  );
}
