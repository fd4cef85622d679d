// Reads the handed-in files. A bad one is a result, never a reason to stop.
import { type Dirent, lstatSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { type ProblemFile, problemFileIn, problemFileLimit } from "../../lib/course/problem-file.ts";
import { InputError, refuse } from "../../lib/engine/errors.ts";
import { wholeText } from "../../lib/engine/file-text.ts";
import { openFile, readText } from "../files.ts";
import { gradescopeIndex, gradescopeReceipts, isCoverNote, type Receipt, receiptIn } from "./sites.ts";

export interface Submission {
  /** Within the folder, with forward slashes. */
  path: string;
  /** In milliseconds. */
  modified: number;
  /** From each name in the path that a course site may have written, the outermost first. */
  receipts: Receipt[];
  /** The path's folders and file name, without what the site wrote. */
  names: string[];
  file?: ProblemFile;
  flaw?: { status: "malformed" | "too large"; note: string };
}

/** What archivers, file managers and Gradescope leave behind. */
const litter = /^(\.|__MACOSX$|Thumbs\.db$|desktop\.ini$|metadata\.yml$)/;

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    return refuse(`Cannot read "${folder}": ${reason}.`, "A student’s file may be in it, so make it readable.");
  }
}

function pathsIn(folder: string, out: string, within = ""): string[] {
  return entriesOf(join(folder, within)).flatMap((entry) => {
    const path = within + entry.name;
    if (litter.test(entry.name) || resolve(folder, path) === out) return [];
    return entry.isDirectory() ? pathsIn(folder, out, `${path}/`) : [path];
  });
}

async function contentsOf(path: string): Promise<Pick<Submission, "modified" | "file" | "flaw">> {
  const status = lstatSync(path, { throwIfNoEntry: false });
  const modified = status?.mtimeMs ?? 0;
  try {
    // It might lead to a classmate's file, or to the key.
    if (status?.isSymbolicLink()) refuse("It is a link, which is not followed.", "Put the file itself there.");
    return { modified, file: problemFileIn(await wholeText(await openFile(path), problemFileLimit)) };
  } catch (error) {
    if (!(error instanceof InputError || error instanceof RangeError)) throw error;
    const note = error.message;
    return { modified, flaw: { status: note.includes("larger than") ? "too large" : "malformed", note } };
  }
}

/** At any depth, but not in the folder `out`, which may hold an earlier run's marks. */
export async function submissionsIn(folder: string, out: string): Promise<Submission[]> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    refuse("It is not a folder.", "Unpack the submissions into one, and give its path.");
  const paths = pathsIn(folder, resolve(out)).sort();
  const isIndex = (path: string): boolean => path.split("/").at(-1) === gradescopeIndex;
  const listed = new Map<string, Receipt>();
  // One that a student put inside their own submission says nothing.
  for (const path of paths.filter((path) => isIndex(path) && !/(^|\/)submission_\d+\//.test(path)))
    for (const [name, receipt] of gradescopeReceipts(await readText(join(folder, path))))
      listed.set(path.slice(0, -gradescopeIndex.length) + name, receipt);

  const submissions: Submission[] = [];
  for (const path of paths.filter((path) => !isIndex(path))) {
    const names = path.split("/");
    const receipts = names.map((name, depth) => listed.get(names.slice(0, depth + 1).join("/")) ?? receiptIn(name));
    submissions.push({
      path,
      receipts: receipts.filter((receipt) => receipt !== undefined),
      names: names.map((name, depth) => receipts[depth]?.chosen ?? name),
      ...(await contentsOf(join(folder, path))),
    });
  }
  const attempts = new Set(paths.map((path) => /^(.*_attempt_[\d-]{19})_/.exec(path)?.[1]));
  return submissions.filter(({ path }) => !(isCoverNote(path) && attempts.has(path.replace(/\.txt$/, ""))));
}
