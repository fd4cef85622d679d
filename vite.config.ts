import react from "@vitejs/plugin-react";
import subsetFont from "subset-font";
import type { Plugin } from "vite";
import { defineConfig } from "vitest/config";

const latin = String.fromCodePoint(...Array.from({ length: 0xe0 }, (_, above) => 0x20 + above));

/** Keeps only the letters and weights in use, and no ligatures, which halves the fonts. */
const trimFonts: Plugin = {
  name: "trim-fonts",
  async generateBundle(_, bundle) {
    for (const file of Object.values(bundle)) {
      if (file.type !== "asset" || !file.fileName.endsWith(".woff2")) continue;
      const variationAxes = file.fileName.includes("inter") ? { wght: { min: 400, max: 700 } } : undefined;
      const options = { targetFormat: "woff2", noLayoutClosure: true, variationAxes } as const;
      file.source = await subsetFont(Buffer.from(file.source), `${latin}‘’“”‹›–−…`, options);
    }
  },
};

// `vite build` makes the site, and `vite build --ssr` the command, as one file that needs no packages.
export default defineConfig(({ isSsrBuild }) => ({
  base: "./",
  plugins: [react(), trimFonts],
  worker: { format: "es" },
  server: { watch: { ignored: ["**/wasm-core/target/**"] } },
  ssr: isSsrBuild ? { noExternal: true } : {},
  build: isSsrBuild
    ? { outDir: "build/cli", copyPublicDir: false, target: "node20", rolldownOptions: { input: "cli/pagewalk.ts" } }
    : { target: "es2023" },
  test: {
    include: ["tests/*.test.ts"],
    setupFiles: ["tests/support/load-core.ts"],
    testTimeout: 60_000,
    maxWorkers: 2,
  },
}));
