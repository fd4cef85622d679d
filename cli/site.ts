import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { refuse } from "../lib/engine/errors.ts";

// This file runs from build/cli/.
export const site = join(fileURLToPath(import.meta.url), "../../../dist");

export function siteFile(name: string): string {
  const path = join(site, name);
  return existsSync(path) ? path : refuse("The site is not built.", "Run `npm run build` first.");
}
