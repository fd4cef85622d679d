import { readFileSync } from "node:fs";
import type { Plugin } from "vite";
import { recordOpening } from "../../lib/engine/recording.ts";
import { initSync } from "../../wasm-core/pkg/pagewalk_core.js";

const id = "virtual:opening";

/** Runs the opening example while the page is built, so that it can be stepped before the core has arrived. */
export const openingRecording: Plugin = {
  name: "opening-recording",
  resolveId: { filter: { id: new RegExp(`^${id}$`) }, handler: () => `\0${id}` },
  load: {
    filter: { id: new RegExp(`^\0${id}$`) },
    async handler() {
      initSync({ module: readFileSync("wasm-core/pkg/pagewalk_core_bg.wasm") });
      const recording = await recordOpening(readFileSync("scenarios/basics/1-cold-miss.json", "utf8"));
      return `export default JSON.parse(${JSON.stringify(JSON.stringify(recording))});`;
    },
  },
};
