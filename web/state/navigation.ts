// Which screen is shown, and what stands beside it.

import { create } from "zustand";
import { positionOf } from "../../lib/engine/place.ts";
import type { Screen, View } from "../../lib/scenario/view.ts";
import { compareAt, enterCompare, useCompare } from "./compare.ts";
import { setLabSettings, useLab } from "./lab.ts";
import { useSession } from "./session.ts";
import { useViews } from "./views.ts";

export type DrawerTab = "About" | "Machine" | "Schemes" | "Memory" | "Program" | "Stops" | "Script" | "JSON";

interface Navigation {
  screen: Screen;
  /** None while the Edit drawer is closed. */
  drawer?: DrawerTab;
}

export const useNavigation = create<Navigation>(() => ({ screen: "Walk" }));

/** The others have no open scenario in sight, and so no drawer. */
export function showsScenario(screen: Screen): boolean {
  return screen === "Walk" || screen === "Compare" || screen === "Lab";
}

export const useDrawer = (): DrawerTab | undefined =>
  useNavigation(({ screen, drawer }) => (showsScenario(screen) ? drawer : undefined));

export function showScreen(screen: Screen): void {
  if (screen === useNavigation.getState().screen) return;
  if (screen === "Compare") enterCompare();
  useNavigation.setState({ screen });
}

export function setDrawer(drawer: DrawerTab | undefined): void {
  useNavigation.setState(({ screen }) => ({ drawer, screen: drawer && !showsScenario(screen) ? "Walk" : screen }));
}

/** `action` is the one that `view.at` names. */
export function showView(view: View, action: number): void {
  if (view.screen === "Compare") compareAt(action, view);
  if (view.lab) setLabSettings(() => view.lab ?? {});
  useViews.setState({ shown: view.shown });
  useNavigation.setState({ screen: view.screen });
}

export function presentView(): View {
  const [{ screen }, { source, overview, snapshot }] = [useNavigation.getState(), useSession.getState()];
  const { shown } = useViews.getState();
  const lab = screen === "Lab" ? useLab.getState().settings[source.id ?? ""] : undefined;
  if (screen !== "Compare") return { screen, lane: source.lane, at: snapshot.position, shown, lab };
  const { place, staged } = useCompare.getState();
  return { screen, lane: source.lane, at: positionOf(place, overview), staged, shown };
}

useSession.subscribe(() => useNavigation.getState().screen === "Compare" && enterCompare());
