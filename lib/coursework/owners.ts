// Whose each handed-in file is. Only evidence that cannot be chance overrules the name inside a file.
import type { Receipt } from "./sites.ts";
import { type Directory, identityOf, isNamedAlike, type Student, wordsOf } from "./students.ts";
import type { Submission } from "./submissions.ts";

export interface Owned extends Submission {
  owner?: Student;
  receipt?: Receipt;
  /** Those to whom some evidence points, though the file is not taken for theirs. */
  others: Student[];
  /** Why it may not be the owner's. */
  doubt?: string;
  /** A site names its sender, who is not found on the roster. */
  isUnconfirmed?: boolean;
}

/** Years, and the numbers that count copies, sections and weeks. */
const commonNumber = /^(\d{1,3}|(19|20)\d\d)$/;
const date = /^(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d/;

/** A folder with the files of several students is no student's own, whatever it is called. */
function sharedFolders(submissions: Submission[]): (folder: string, student: Student) => boolean {
  const claims = new Map<string, Set<string>>();
  for (const { path, file } of submissions)
    for (const { index } of file ? path.matchAll(/\//g) : []) {
      const folder = path.slice(0, index);
      claims.set(folder, (claims.get(folder) ?? new Set<string>()).add(identityOf(file?.student.id ?? "")));
    }
  return (folder, { id }) => {
    const ids = claims.get(folder) ?? new Set();
    return ids.size - Number(ids.has(identityOf(id))) > 1;
  };
}

/** Those whose ID, email or full name is the whole of this name, or whose ID stands where Save answers puts it. */
function labelledBy(name: string, assignment: string, directory: Directory): Student[] {
  const bare = name.replace(/\.\w{1,5}$/, "").replace(/ ?\(\d+\)$/, "");
  const [, saved = ""] = bare.startsWith(`${assignment}-`)
    ? (/^-(.+)-answers(-\d+)?$/.exec(bare.slice(assignment.length)) ?? [])
    : [];
  const labels = [name, bare].filter((label) => !commonNumber.test(identityOf(label)));
  const student = [saved, ...labels].map((label) => directory.labelled(label)).find(Boolean);
  return student ? [student] : wordsOf(bare).length > 1 ? directory.matching({ name: bare }) : [];
}

/** Emails, and IDs that no word, date or course number would be, among the words of a name. */
function mentionedIn(name: string, directory: Directory): Student[] {
  const text = name.replace(/\.(json|txt|zip|pdf)$/i, "");
  const emails = text.match(/[^\s_(),]+@[a-z\d.-]*[a-z]/gi) ?? [];
  const codes = (text.match(/[\p{L}\d]+/gu) ?? []).filter((word) =>
    /^\d+$/.test(word) ? word.length >= 6 && !date.test(word) : /\d{3}/.test(word) && word.length >= 5,
  );
  return [...emails, ...codes].flatMap((word) => directory.labelled(word) ?? []);
}

/** To whom a path points. */
interface Evidence {
  students: Student[];
  /** It may be chance, so it can raise a doubt but overrules nothing. */
  isWeak: boolean;
}

function verdictOn(
  claimant: Student | undefined,
  { students, isWeak }: Evidence,
): Pick<Owned, "owner" | "others" | "doubt"> {
  if (students.length === 0 || (claimant && students.includes(claimant))) return { owner: claimant, others: [] };
  if (claimant && isWeak)
    return { owner: claimant, others: students, doubt: `Its path names ${students.map(({ id }) => id).join(", ")}.` };
  const owner = students.length === 1 ? students[0] : undefined;
  return { owner, others: [...students, claimant].flatMap((other) => (other && other !== owner ? [other] : [])) };
}

/** The site's word comes first, then the outermost name that is a student's, and last the file's own. */
export function withOwners(submissions: Submission[], directory: Directory, assignment: string): Owned[] {
  const isShared = sharedFolders(submissions);
  const sendersOf = ({ senders }: Receipt): Student[] => senders.flatMap((sender) => directory.matching(sender));

  const evidenceOfNames = ({ path, names }: Submission, claimant?: Student): Evidence => {
    const folders = path.split("/").map((_, depth, all) => all.slice(0, depth + 1).join("/"));
    const outermost = (find: (name: string) => Student[]): Student[] | undefined =>
      names
        .map((name, depth) => find(name).filter((student) => !isShared(folders[depth] ?? "", student)))
        .find((students) => students.length > 0);
    const labelled = outermost((name) => labelledBy(name, assignment, directory));
    // A folder "chen" may be named for Bo Chen, whose ID is another, and "20261001" for a day.
    const wholeNames = names.map((name) => identityOf(name.replace(/\.json$/i, "")));
    const ownWords = wordsOf(claimant?.name ?? "").filter((word) => wholeNames.includes(word));
    if (labelled && !(claimant && labelled.includes(claimant)))
      return {
        students: labelled,
        isWeak: labelled.some(({ id }) => ownWords.includes(identityOf(id)) || date.test(id)),
      };
    const students = [...new Set(outermost((name) => mentionedIn(name, directory)))];
    // A bare number may be that of a site which we do not know, unless the student's name stands by it.
    const words = wordsOf(path);
    const isSure = ({ id, name }: Student): boolean =>
      /\D/.test(id) || wordsOf(name).some((word) => words.includes(word));
    return { students, isWeak: labelled !== undefined || !students.every(isSure) };
  };

  return submissions.map((submission) => {
    const claimant = directory.withId(submission.file?.student.id);
    const receipt = submission.receipts.find((receipt) => sendersOf(receipt).length > 0);
    if (!receipt) {
      const [unmatched, evidence] = [submission.receipts.at(-1), evidenceOfNames(submission, claimant)];
      return { ...submission, ...verdictOn(claimant, evidence), receipt: unmatched, isUnconfirmed: Boolean(unmatched) };
    }
    const isWeak = receipt.senders.some((sender) => claimant && isNamedAlike(sender, claimant));
    return { ...submission, ...verdictOn(claimant, { students: sendersOf(receipt), isWeak }), receipt };
  });
}
