// Which of their draws each student was given. The roster may have changed since, so their own file must tell.
import type { ProblemFile } from "../course/problem-file.ts";
import type { Course } from "./course.ts";
import { draws, fingerprintOf, type Paper, paperOf, paperPosing, sealOf, takePaper } from "./papers.ts";
import { identityOf, indexOf, type Student } from "./students.ts";

export interface Issued {
  paper: Paper;
  /** What a person should look at. */
  doubt?: string;
}

interface Claim extends Issued {
  isSealed: boolean;
}

/** Of a paper's earlier draws, so many may have gone to students who have since left the roster. */
const mostUnexplained = 2;
const otherProblems = "Its problems are not the ones made now. Check the salt and the template.";

/** A seal settles the draw. A file of version 0.1 has none, so its problems are looked for among the student's draws. */
async function claimOf(course: Course, student: Student, file: ProblemFile): Promise<Claim | undefined> {
  if (identityOf(file.student.id) !== identityOf(student.id)) return undefined;
  if (!file.seal) {
    const paper = await paperPosing(course, student, file.parts);
    return paper && { paper, isSealed: false };
  }
  const draw = draws.find((draw) => sealOf(course, student, draw) === file.seal);
  if (draw === undefined) return undefined;
  const paper = await paperOf(course, student, draw);
  return { paper, isSealed: true, doubt: paper.fingerprint === fingerprintOf(file.parts) ? undefined : otherProblems };
}

/** For each paper, who may hold it under some order of the roster: by their file, or else by their draws. */
async function holdersOf(course: Course, claims: Map<Student, Claim>): Promise<Map<string, Set<Student>>> {
  const holders = new Map<string, Set<Student>>();
  const hold = (paper: Paper): Paper => {
    holders.set(paper.fingerprint, (holders.get(paper.fingerprint) ?? new Set<Student>()).add(paper.student));
    return paper;
  };
  let open: Paper[] = [];
  for (const student of course.students) {
    const paper = hold(claims.get(student)?.paper ?? (await paperOf(course, student, 0)));
    if (!claims.has(student)) open.push(paper);
  }
  const isContested = ({ fingerprint, draw }: Paper): boolean =>
    draw + 1 < draws.length && (holders.get(fingerprint)?.size ?? 0) > 1;
  while (open.some(isContested)) {
    const contested = open.filter(isContested);
    open = open.filter((paper) => !isContested(paper));
    for (const { student, draw } of contested) open.push(hold(await paperOf(course, student, draw + 1)));
  }
  return holders;
}

/**
 * Without a seal, a later draw is believed if others may hold every draw before it, since only then is one drawn again.
 * If they cannot, either somebody has left the roster, or the paper was copied from the classmate who holds it.
 */
async function checkRedraws(course: Course, claims: Map<Student, Claim>): Promise<void> {
  const redrawn = [...claims.values()].filter(({ isSealed, paper }) => !isSealed && paper.draw > 0);
  if (redrawn.length === 0) return;
  const holders = await holdersOf(course, claims);
  const handedIn = indexOf(claims.values(), ({ paper }) => [paper.fingerprint]);
  for (const claim of redrawn) {
    const { student, draw } = claim.paper;
    const isAnothers = ({ fingerprint }: Paper): boolean =>
      [...(holders.get(fingerprint) ?? [])].some((holder) => holder !== student);
    let unexplained = 0;
    for (let earlier = 0; earlier < draw && unexplained <= mostUnexplained; earlier++)
      if (!isAnothers(await paperOf(course, student, earlier))) unexplained++;
    if (unexplained === 0) continue;
    const hasTwin = (handedIn.get(claim.paper.fingerprint)?.length ?? 0) > 1;
    if (hasTwin || (unexplained > mostUnexplained && isAnothers(claim.paper))) claims.delete(student);
    else
      claim.doubt =
        "Its problems were drawn again, and nobody on this roster explains why. Compare them with the file that was handed out.";
  }
}

/** No two students of one set were given the same paper. */
function checkTwins(claims: Map<Student, Claim>): void {
  for (const twins of indexOf(claims.values(), ({ paper }) => [paper.fingerprint]).values())
    for (const claim of twins.filter(({ isSealed }) => !isSealed)) {
      const twin = twins.find((other) => other !== claim);
      if (twin) claim.doubt = `The file of ${twin.paper.student.id} has the same problems.`;
    }
}

/** The paper to mark each of these files by. */
export async function issuedPapers(course: Course, files: Map<Student, ProblemFile>): Promise<Map<Student, Issued>> {
  const claims = new Map<Student, Claim>();
  for (const [student, file] of files) {
    const claim = await claimOf(course, student, file);
    if (claim) claims.set(student, claim);
  }
  await checkRedraws(course, claims);
  checkTwins(claims);

  // Where a file tells nothing, the papers that are left are dealt as `generate` deals them.
  const issued = new Map<Student, Issued>(claims);
  const taken = new Set([...claims.values()].map(({ paper }) => paper.fingerprint));
  for (const student of course.students) {
    if (issued.size === files.size) break;
    if (claims.has(student)) continue;
    const paper = (await takePaper(course, student, taken)) ?? (await paperOf(course, student, 0));
    const madeFor = files.get(student)?.student.id;
    if (madeFor === undefined) continue;
    const isOwn = identityOf(madeFor) === identityOf(student.id);
    issued.set(student, {
      paper,
      doubt: isOwn ? otherProblems : `The file was made for ${madeFor.slice(0, 80) || "nobody"}.`,
    });
  }
  return issued;
}
