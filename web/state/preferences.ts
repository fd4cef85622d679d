import { create } from "zustand";
import type { Radix } from "../../lib/text/notation.ts";
import { createStored } from "./stored.ts";

export type Theme = "light" | "dark";

interface Preferences {
  /** None until a person picks one. */
  theme?: Theme;
  radix: Radix;
  /** Single letters are shortcuts. People who dictate need to turn that off. */
  letterKeys: boolean;
}

export const usePreferences = createStored<Preferences>("localStorage", "pagewalk.preferences.1", {
  radix: "hex",
  letterKeys: true,
});

const darkQuery = matchMedia("(prefers-color-scheme: dark)");
const useSystemIsDark = create(() => darkQuery.matches);
darkQuery.addEventListener("change", () => useSystemIsDark.setState(darkQuery.matches));

export function useTheme(): Theme {
  const [chosen, isDark] = [usePreferences((state) => state.theme), useSystemIsDark()];
  return chosen ?? (isDark ? "dark" : "light");
}
