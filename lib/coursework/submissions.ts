// Reads the handed-in files. A bad one is a result, never a reason to stop.
import { type ProblemFile, problemFileIn, problemFileLimit } from "../course/problem-file.ts";
import { InputError } from "../engine/errors.ts";
import { wholeText } from "../engine/file-text.ts";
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

export function isLitter(name: string): boolean {
  return litter.test(name);
}

/** One file of a folder or an archive. */
export interface Entry extends Pick<Submission, "path" | "modified"> {
  /** It may be refused. */
  open(): Promise<Blob>;
}

async function contentsOf({ modified, open }: Entry): Promise<Pick<Submission, "modified" | "file" | "flaw">> {
  try {
    return { modified, file: problemFileIn(await wholeText(await open(), problemFileLimit)) };
  } catch (error) {
    if (!(error instanceof InputError || error instanceof RangeError)) throw error;
    const note = error.message;
    return { modified, flaw: { status: note.includes("larger than") ? "too large" : "malformed", note } };
  }
}

export async function submissionsAmong(all: Entry[]): Promise<Submission[]> {
  const entries = all.filter(({ path }) => !path.split("/").some(isLitter)).sort((a, b) => (a.path < b.path ? -1 : 1));
  const isIndex = (path: string): boolean => path.split("/").at(-1) === gradescopeIndex;
  const listed = new Map<string, Receipt>();
  // One that a student put inside their own submission says nothing.
  for (const { path, open } of entries.filter(({ path }) => isIndex(path) && !/(^|\/)submission_\d+\//.test(path)))
    for (const [name, receipt] of gradescopeReceipts(await wholeText(await open())))
      listed.set(path.slice(0, -gradescopeIndex.length) + name, receipt);

  const submissions: Submission[] = [];
  for (const entry of entries.filter(({ path }) => !isIndex(path))) {
    const [{ path }, names] = [entry, entry.path.split("/")];
    const receipts = names.map((name, depth) => listed.get(names.slice(0, depth + 1).join("/")) ?? receiptIn(name));
    submissions.push({
      path,
      receipts: receipts.filter((receipt) => receipt !== undefined),
      names: names.map((name, depth) => receipts[depth]?.chosen ?? name),
      ...(await contentsOf(entry)),
    });
  }
  const attempts = new Set(entries.map(({ path }) => /^(.*_attempt_[\d-]{19})_/.exec(path)?.[1]));
  return submissions.filter(({ path }) => !(isCoverNote(path) && attempts.has(path.replace(/\.txt$/, ""))));
}
