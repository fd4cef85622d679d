// Finds whose each handed-in file is. A bad one is a result, never a reason to stop.
import { type Dirent, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { Refused, refuse } from "../../web/engine/problems.ts";
import { wholeText } from "../../web/engine/text.ts";
import { type ProblemFile, problemFileIn, problemFileLimit } from "../../web/practice/problem-file.ts";
import { openFile } from "../files.ts";
import { identityOf, type Student } from "./roster.ts";

export interface Submission {
  /** Within the folder. */
  path: string;
  student?: Student;
  file?: ProblemFile;
  flaw?: { status: "malformed" | "too large"; note: string };
}

const mostDepth = 4;

/** Without what archivers and file managers leave behind. Links are not followed. */
function pathsIn(folder: string, within = "", depth = 0): string[] {
  const isWanted = ({ name }: Dirent): boolean => !/^(\.|__MACOSX$|Thumbs\.db$|desktop\.ini$)/.test(name);
  return readdirSync(join(folder, within), { withFileTypes: true })
    .filter(isWanted)
    .flatMap((entry) =>
      entry.isDirectory() && depth < mostDepth
        ? pathsIn(folder, join(within, entry.name), depth + 1)
        : entry.isFile()
          ? [join(within, entry.name)]
          : [],
    )
    .sort();
}

async function contentsOf(path: string): Promise<Pick<Submission, "file" | "flaw">> {
  try {
    return { file: problemFileIn(await wholeText(await openFile(path), problemFileLimit)) };
  } catch (error) {
    if (!(error instanceof Refused || error instanceof RangeError)) throw error;
    return { flaw: { status: error.message.includes("larger than") ? "too large" : "malformed", note: error.message } };
  }
}

/** Course sites put the sender's ID in a file's path, which a student cannot forge as easily as its contents. */
function ownerOf(path: string, claimed: string | undefined, students: Student[]): Student | undefined {
  const words = (text: string): string =>
    ` ${(text.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).map(identityOf).join(" ")} `;
  const claimant = students.find(({ id }) => claimed !== undefined && identityOf(id) === identityOf(claimed));
  const [within, places] = [words(path), new Map<Student, number>()];
  for (const student of students) {
    // A short ID would be found in any "(2)" or date.
    const names = [student.stem, student.email, student.id.length >= 4 ? student.id : ""]
      .map(words)
      .filter((name) => name.trim());
    const found = names.map((name) => within.indexOf(name) * 1000 - name.length).filter((place) => place > -1000);
    if (found.length > 0) places.set(student, Math.min(...found));
  }
  return [...places].sort(([, a], [, b]) => a - b)[0]?.[0] ?? claimant;
}

/** With an `owner`, every file is taken for theirs. */
export async function submissionsIn(folder: string, students: Student[], owner?: Student): Promise<Submission[]> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    refuse("It is not a folder.", "Unpack the submissions into one, and give its path.");
  const submissions: Submission[] = [];
  for (const path of pathsIn(folder)) {
    const contents = await contentsOf(join(folder, path));
    submissions.push({ path, ...contents, student: owner ?? ownerOf(path, contents.file?.student.id, students) });
  }
  return submissions;
}
