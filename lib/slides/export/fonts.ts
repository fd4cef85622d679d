// The fonts that go inside a PDF or a picture, so that it looks the same everywhere.
import { fromBase64 } from "@exodus/bytes/base64.js";
import regular from "@expo-google-fonts/inter/400Regular/Inter_400Regular.ttf?base64";
import bold from "@expo-google-fonts/inter/600SemiBold/Inter_600SemiBold.ttf?base64";
import mono from "@expo-google-fonts/jetbrains-mono/500Medium/JetBrainsMono_500Medium.ttf?base64";

export const fontFiles = { regular: fromBase64(regular), bold: fromBase64(bold), mono: fromBase64(mono) };

/** A browser gives an SVG image none of the page's fonts. */
export function imageAddress(svg: string): string {
  const faces = [
    ["Inter", 400, regular],
    ["Inter", 600, bold],
    ["JetBrains Mono", 500, mono],
  ].map(
    ([family, weight, file]) =>
      `@font-face{font-family:"${family}";font-weight:${weight};src:url(data:font/ttf;base64,${file})}`,
  );
  return `data:image/svg+xml,${encodeURIComponent(svg.replace(/<\/svg>$/, `<style>${faces.join("")}</style></svg>`))}`;
}
