import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "./shell.mjs";

/**
 * Calls `make` unless the folder `output` was already made from these inputs.
 * @param {string} output
 * @param {string[]} inputs files and folders, relative to the project
 * @param {() => void} make
 * @param {string[]} [ways] of making it that will do. `make` takes the first.
 */
export function unlessFresh(output, inputs, make, ways = [""]) {
  const stamp = join(projectRoot, output, ".made-from");
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(join(projectRoot, file)));
  const digest = hash.digest("hex");
  if (existsSync(stamp) && ways.some((way) => readFileSync(stamp, "utf8") === digest + way)) return;
  make();
  writeFileSync(stamp, digest + ways[0]);
}

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesIn(path) {
  const absolute = join(projectRoot, path);
  if (!statSync(absolute).isDirectory()) return [path];
  return readdirSync(absolute)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}
