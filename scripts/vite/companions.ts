// What ships beside the site: the single file, the reveal.js plugin and the example deck.
import { exec } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import sirv from "sirv";
import type { Plugin } from "vite";

/** Names the page pagewalk.html, and puts its icon inside it. */
export const singleFilePage: Plugin = {
  name: "single-file-page",
  enforce: "post",
  generateBundle(_, bundle) {
    const page = bundle["index.html"];
    if (page?.type !== "asset") return;
    const icon = `data:image/svg+xml,${encodeURIComponent(readFileSync("public/icon.svg", "utf8"))}`;
    delete bundle["index.html"];
    this.emitFile({
      type: "asset",
      fileName: "pagewalk.html",
      source: String(page.source).replace(/"\.?\/icon\.svg"/, `"${icon}"`),
    });
  },
};

export const exampleDeck: Plugin = {
  name: "example-deck",
  generateBundle() {
    const files = {
      "index.html": "web/app/reveal/deck.html",
      "reveal.js": "node_modules/reveal.js/dist/reveal.js",
      "reveal.css": "node_modules/reveal.js/dist/reveal.css",
      "reveal-license.txt": "node_modules/reveal.js/LICENSE",
    };
    for (const [name, path] of Object.entries(files))
      this.emitFile({ type: "asset", fileName: `deck/${name}`, source: readFileSync(path) });
  },
};

/** Under `npm start`, they are built when one is first asked for. */
export const companionsOnDemand: Plugin = {
  name: "companions-on-demand",
  configureServer({ middlewares }) {
    let built: Promise<unknown> | undefined;
    middlewares.use((request, response, next) => {
      if (!/^\/(pagewalk\.html|pagewalk-reveal\.js|deck\/)/.test(request.url ?? "")) return next();
      built ??= promisify(exec)("npx vite build --mode single && npx vite build --mode reveal");
      built.then(() => sirv("dist", { dev: true })(request, response, next), next);
    });
  },
};
