import { cssVariables, palettes } from "../../lib/draw/palette.ts";

export function applyTheme(theme: keyof typeof palettes): void {
  for (const [name, value] of [...cssVariables(palettes[theme]), ["color-scheme", theme] as const])
    document.documentElement.style.setProperty(name, value);
}
