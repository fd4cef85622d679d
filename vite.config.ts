import { resolve } from "node:path";
import react from "@vitejs/plugin-react";
import type { UserConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";
import { defineConfig, mergeConfig } from "vitest/config";
import { base64Files, publicFiles, trimFonts } from "./scripts/vite/assets.ts";
import { companionsOnDemand, exampleDeck, singleFilePage } from "./scripts/vite/companions.ts";
import { openingRecording } from "./scripts/vite/opening.ts";

const site: UserConfig = {
  plugins: [trimFonts, companionsOnDemand, publicFiles],
  worker: { format: "es" },
  build: { chunkSizeWarningLimit: 2000 },
};

/** `vite build --ssr`: the command. Only pdfkit stays a package, since it reads data files beside itself. */
const command: UserConfig = {
  ssr: { noExternal: true, external: ["pdfkit"] },
  define: { "process.env.NODE_ENV": '"production"' },
  build: {
    outDir: "build/cli",
    assetsDir: "",
    copyPublicDir: false,
    target: "node20",
    rolldownOptions: { input: ["cli/pagewalk.ts", "cli/worker.ts"] },
  },
};

/** `vite build --mode …`: each adds its files to the site's folder. */
const companions: Record<string, UserConfig> = {
  single: {
    plugins: [viteSingleFile(), singleFilePage],
    resolve: { alias: { "./bundled.ts": resolve("web/state/workers/bundled-inline.ts") } },
    build: { emptyOutDir: false, copyPublicDir: false },
  },
  reveal: {
    plugins: [exampleDeck],
    build: {
      emptyOutDir: false,
      copyPublicDir: false,
      lib: {
        entry: "web/app/reveal/plugin.ts",
        formats: ["iife"],
        name: "RevealPagewalk",
        fileName: () => "pagewalk-reveal.js",
      },
    },
  },
};

const common = defineConfig({
  base: "./",
  plugins: [react(), base64Files, openingRecording],
  server: { watch: { ignored: ["**/wasm-core/target/**", "**/dist/**"] } },
  build: { target: "es2023", rolldownOptions: { checks: { bundlerTimings: false } } },
  test: {
    include: ["tests/*.test.ts"],
    setupFiles: ["tests/support/load-core.ts"],
    testTimeout: 60_000,
    maxWorkers: 2,
  },
});

export default defineConfig(({ isSsrBuild, mode }) =>
  mergeConfig(common, isSsrBuild ? command : (companions[mode] ?? site)),
);
