import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/**
 * The browser that PAGEWALK_CHROMIUM names, or one on the PATH. Without one, Playwright uses its own.
 * @returns {string | undefined}
 */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  // The shell has no windows of its own to draw, so it opens a page sooner.
  const names = ["chromium-headless-shell", "chromium", "google-chrome"];
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.PAGEWALK_CHROMIUM ?? candidates.find((path) => existsSync(path));
}
