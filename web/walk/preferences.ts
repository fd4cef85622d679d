import { useEffect, useState } from "react";
import type { Radix } from "../narration/notation.ts";

export interface Preferences {
  theme: "light" | "dark";
  radix: Radix;
  /** Single letters are shortcuts. People who dictate need to turn that off. */
  letterKeys: boolean;
}

export type SetPreferences = (change: Partial<Preferences>) => void;

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** The theme follows the system's until a person picks one. */
export function usePreferences(): [Preferences, SetPreferences] {
  const [chosen, setChosen] = useState<Partial<Preferences>>({});
  const [dark, setDark] = useState(systemIsDark.matches);
  useEffect(() => {
    const follow = (): void => setDark(systemIsDark.matches);
    systemIsDark.addEventListener("change", follow);
    return () => systemIsDark.removeEventListener("change", follow);
  }, []);
  const preferences: Preferences = { theme: dark ? "dark" : "light", radix: "hex", letterKeys: true, ...chosen };
  return [preferences, (change) => setChosen((earlier) => ({ ...earlier, ...change }))];
}
