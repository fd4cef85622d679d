import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { refuse } from "../lib/engine/errors.ts";

/** Files that vary from run to run, and how to tell those that we wrote from the user's own. */
export interface Series {
  /** Within the output's folder. */
  within: string;
  /** The file that an entry of that folder stands for, if it is named as ours are. */
  fileOf(entry: string): string | undefined;
  isOurs(contents: Buffer, entry: string): boolean;
}

/** What an earlier run wrote, and this one will not replace. Links are not followed. */
function leftoversIn(folder: string, files: File[], { within, fileOf, isOurs }: Series): string[] {
  const [place, replaced] = [join(folder, within), new Set(files.map(({ name }) => join(folder, name)))];
  if (!statSync(place, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(place, { withFileTypes: true }).flatMap((entry) => {
    const name = fileOf(entry.name);
    if (name === undefined || !(name === entry.name ? entry.isFile() : entry.isDirectory())) return [];
    const path = join(place, name);
    if (replaced.has(path) || !lstatSync(path, { throwIfNoEntry: false })?.isFile()) return [];
    return isOurs(readFileSync(path), entry.name) ? [path] : [];
  });
}

/** Every file is whole before the first takes its name, so a failure leaves no part of one. */
export async function writeAll(folder: string, files: File[], force = false, series: Series[] = []): Promise<void> {
  let scratch: string | undefined;
  try {
    const leftovers = series.flatMap((one) => leftoversIn(folder, files, one));
    for (const path of [...files.map(({ name }) => join(folder, name)), ...leftovers]) {
      const held = lstatSync(path, { throwIfNoEntry: false });
      if (held?.isDirectory()) refuse(`"${path}" is a folder, so nothing was written.`, "Choose another --out.");
      if (held && !force)
        refuse(
          `"${path}" exists already, so nothing was written.`,
          "Add --force to replace it, or choose another --out.",
        );
    }
    mkdirSync(folder || ".", { recursive: true });
    scratch = mkdtempSync(join(folder, ".pagewalk-"));
    for (const [index, file] of files.entries())
      writeFileSync(join(scratch, String(index)), new Uint8Array(await file.arrayBuffer()));
    for (const parent of new Set(files.map(({ name }) => dirname(join(folder, name)))))
      mkdirSync(parent, { recursive: true });
    // First, since on some systems a leftover and a new file differ in letter case and yet are one.
    for (const path of leftovers) rmSync(path);
    for (const [index, { name }] of files.entries()) renameSync(join(scratch, String(index)), join(folder, name));
    for (const parent of new Set(leftovers.map(dirname))) if (readdirSync(parent).length === 0) rmdirSync(parent);
  } catch (error) {
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    if (reason) refuse(`Cannot write in "${folder || "."}": ${reason}.`, "Choose another --out.");
    throw error;
  } finally {
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  }
}
