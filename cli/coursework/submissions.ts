import { type Dirent, lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { type Entry, isLitter, type Submission, submissionsAmong } from "../../lib/coursework/submissions.ts";
import { refuse } from "../../lib/engine/errors.ts";
import { openFile } from "../files.ts";

function listingOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    return refuse(`Cannot read "${folder}": ${reason}.`, "A student’s file may be in it, so make it readable.");
  }
}

function entriesIn(folder: string, out: string, within = ""): Entry[] {
  return listingOf(join(folder, within)).flatMap((entry) => {
    const path = within + entry.name;
    if (isLitter(entry.name) || resolve(folder, path) === out) return [];
    if (entry.isDirectory()) return entriesIn(folder, out, `${path}/`);
    // A link might lead to a classmate's file, or to the key.
    const open = async (): Promise<Blob> =>
      entry.isSymbolicLink()
        ? refuse("It is a link, which is not followed.", "Put the file itself there.")
        : openFile(join(folder, path));
    return { path, modified: lstatSync(join(folder, path), { throwIfNoEntry: false })?.mtimeMs ?? 0, open };
  });
}

/** From a site's zip, or at any depth of a folder. The folder `out` is passed over, since it may hold an earlier run's marks. */
export async function submissionsIn(path: string, out: string): Promise<Submission[]> {
  const status = statSync(path, { throwIfNoEntry: false });
  if (status?.isDirectory()) return submissionsAmong(entriesIn(path, resolve(out)));
  if (!status?.isFile() || !/\.zip$/i.test(path))
    refuse("It is not a folder or a zip.", "Give the path of the submissions.");
  const { entriesOfZip } = await import("../../lib/coursework/zips.ts");
  return submissionsAmong(await entriesOfZip(new Blob([readFileSync(path)])));
}
