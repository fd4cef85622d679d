import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export function jsonFilesIn(folder) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  return names.filter((name) => name.endsWith(".json")).map((name) => join(folder, name));
}

export const textOf = (path) => readFileSync(path, "utf8");
export const jsonOf = (path) => JSON.parse(textOf(path));
