import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

// `vite build` makes the site, and `vite build --ssr` the command, as one file that needs no packages.
export default defineConfig(({ isSsrBuild }) => ({
  base: "./",
  plugins: [react()],
  worker: { format: "es" },
  server: { watch: { ignored: ["**/wasm-core/target/**"] } },
  ssr: isSsrBuild ? { noExternal: true } : {},
  build: isSsrBuild
    ? { outDir: "build/cli", copyPublicDir: false, target: "node20", rolldownOptions: { input: "cli/pagewalk.ts" } }
    : { target: "es2023" },
  test: { include: ["tests/*.test.ts"], setupFiles: ["tests/support/load-core.ts"], testTimeout: 60_000 },
}));
