import { createContext, use, useEffect, useState } from "react";
import type { Engine } from "../engine/client.ts";
import type { TableRef } from "../engine/generated.ts";
import type { Notation } from "../narration/notation.ts";
import type { Preferences, SetPreferences } from "./preferences.ts";
import type { WalkState, WalkStore } from "./store.ts";
import type { Screen } from "./view.ts";

/** What the stage shows in place of the picture. */
export type Inspection =
  { table: TableRef } | { structure: string } | { page: "steps" | "counters" | "costs" | "help" };

export type DrawerTab = "About" | "Machine" | "Schemes" | "Memory" | "Program" | "Stops" | "JSON";

/** The open scenario, which every screen shares, and the step that Walk is at. */
export interface Walk extends WalkState {
  store: WalkStore;
  say: Notation;
  select(entry: TableRef | undefined): void;
  inspection: Inspection | undefined;
  inspect(inspection: Inspection | undefined): void;
  show(screen: Screen): void;
  /** None while the Edit drawer is closed. */
  drawer: DrawerTab | undefined;
  setDrawer(tab: DrawerTab | undefined): void;
  preferences: Preferences;
  setPreferences: SetPreferences;
}

export const WalkContext = createContext<Walk | undefined>(undefined);

export function useWalk(): Walk {
  const walk = use(WalkContext);
  if (!walk) throw new Error("A part of the Walk screen was drawn outside it.");
  return walk;
}

/** Asks the engine about the current step, and again at each new one. `question` must keep its identity. */
export function useAnswer<T>(question: (engine: Engine) => T | Promise<T>): T | undefined {
  const { store, snapshot } = useWalk();
  const [answer, setAnswer] = useState<T>();
  useEffect(() => {
    let wanted = snapshot !== undefined;
    Promise.resolve(question(store.engine)).then((value) => wanted && setAnswer(value));
    return () => {
      wanted = false;
    };
  }, [store, snapshot, question]);
  return answer;
}
