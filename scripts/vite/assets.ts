import { readFileSync } from "node:fs";
import sirv from "sirv";
import subsetFont from "subset-font";
import type { Plugin } from "vite";
import { exportedBlocks } from "../../lib/slides/export/letters.ts";

/** The name under which a rasterizer finds every weight of a family. */
const familyName = 16;

function lettersIn(blocks: [number, number][]): string {
  return blocks
    .map(([first, last]) =>
      String.fromCodePoint(...Array.from({ length: last - first + 1 }, (_, above) => first + above)),
    )
    .join("");
}

/** Keeps only the letters and weights in use, and no ligatures, which halves the page's fonts. */
export const trimFonts: Plugin = {
  name: "trim-fonts",
  async generateBundle(_, bundle) {
    for (const file of Object.values(bundle)) {
      if (file.type !== "asset" || !file.fileName.endsWith(".woff2")) continue;
      const variationAxes = file.fileName.includes("inter") ? { wght: { min: 400, max: 700 } } : undefined;
      const options = { targetFormat: "woff2", noLayoutClosure: true, variationAxes } as const;
      file.source = await subsetFont(Buffer.from(file.source), `${lettersIn([[0x20, 0xff]])}‘’“”‹›–−…`, options);
    }
  },
};

/** `import … from "file?base64"`, for what may not be fetched. Fonts are trimmed too. */
export const base64Files: Plugin = {
  name: "base64-files",
  enforce: "pre",
  load: {
    filter: { id: /\?base64$/ },
    async handler(id) {
      const whole = readFileSync(id.slice(0, -"?base64".length));
      const bytes = id.includes(".ttf?")
        ? await subsetFont(whole, lettersIn(exportedBlocks), { noLayoutClosure: true, preserveNameIds: [familyName] })
        : whole;
      return { code: `export default "${bytes.toString("base64")}";`, moduleType: "js" };
    },
  },
};

/** The page also imports two of the public files, which Vite's own serving of them warns of. */
export const publicFiles: Plugin = {
  name: "public-files",
  apply: "serve",
  config: () => ({ publicDir: false }),
  configureServer: (server) => void server.middlewares.use(sirv("public", { dev: true })),
};
