// Each student's marks.
import { type Exercise, essayLabel, statementOf, valueText } from "../course/exercise.ts";
import { earns, type Mark, marksOf } from "../course/marking.ts";
import type { ProblemFile } from "../course/problem-file.ts";
import { answersIn, attemptToGrade, isFor } from "./attempts.ts";
import type { Course } from "./course.ts";
import { issuedPapers } from "./issued.ts";
import type { Owned } from "./owners.ts";
import { fingerprintOf } from "./papers.ts";
import { indexOf, type Student } from "./students.ts";

export interface PartScore {
  name: string;
  points: number;
  score: number;
  /** The points that wait for a person. */
  unmarked: number;
  marks: Mark[];
  /** The questions that a person must mark, each with its answer. */
  prose: [question: string, answer: string][];
  feedback: string;
}

export interface Score {
  student: Student;
  status: "graded" | "check" | "missing" | "malformed" | "too large";
  /** For the teacher, since it may name classmates. */
  note: string;
  /** For the student. */
  message: string;
  path: string;
  parts: PartScore[];
}

export function total(parts: PartScore[], of: "score" | "points" | "unmarked"): number {
  return rounded(parts.reduce((sum, part) => sum + part[of], 0));
}

export function rounded(points: number): number {
  return Math.round(points * 100) / 100;
}

function unanswered({ template }: Course): PartScore[] {
  return template.parts.map(({ kind, points }, index) => ({
    name: `${index + 1}. ${kind.title}`,
    points,
    score: 0,
    unmarked: 0,
    marks: [],
    prose: [],
    feedback: "",
  }));
}

/** A student whose file posed other problems may yet answer their own, so they are not told its key. */
async function marked(
  { snapshots }: Course,
  part: PartScore,
  exercise: Exercise,
  file: ProblemFile,
  index: number,
): Promise<PartScore> {
  const answers = file.answers[index] ?? [];
  const marks = await marksOf(snapshots, exercise, answers);
  const wasPosed = fingerprintOf(file.parts.slice(index, index + 1)) === fingerprintOf([statementOf(exercise)]);
  const share = (counts: (mark: Mark) => boolean): number =>
    rounded((part.points * marks.filter(counts).length) / marks.length);
  const lines = exercise.questions.map((question, number) => {
    const [mark, typed] = [marks[number] as Mark, question.type === "scenario" ? "" : (answers[number] ?? "")];
    const isTold = wasPosed && mark.verdict !== "right" && question.answer !== undefined;
    const right = isTold ? ` The answer is ${valueText(question.answer, question)}.` : "";
    return `${question.label}: ${typed.slice(0, question.type === "essay" ? 10_000 : 80)}\n  ${mark.remark.replace("Not yet.", "Wrong.")}${right}`;
  });
  const asked = (label: string): string => [...exercise.text, ...(label === essayLabel ? [] : [label])].join("\n");
  return {
    ...part,
    score: share(earns),
    unmarked: share(({ verdict }) => verdict === "unmarked"),
    marks,
    prose: exercise.questions.flatMap(({ label }, number): PartScore["prose"] =>
      marks[number]?.verdict === "unmarked" ? [[asked(label), answers[number] ?? ""]] : [],
    ),
    feedback: lines.join("\n").replace(/(?!\n)\p{Cc}/gu, " "),
  };
}

/** Why there is nothing to mark in it, if so. */
function lackIn(handed: Owned | undefined, assignment: string): Pick<Score, "status" | "note"> | undefined {
  if (!handed?.file) return handed?.flaw ?? { status: "missing", note: "No file was found." };
  if (!isFor(assignment, handed.file))
    return { status: "check", note: `The file is for another assignment, "${handed.file.assignment.slice(0, 80)}".` };
  if (answersIn(handed.file) > 0) return undefined;
  return {
    status: "check",
    note: "The file holds no answer. It may be the one handed out, not the one that Save answers made.",
  };
}

/** A second copy from the same sender leaves nothing to decide. */
function isCopyOf(handed: Owned | undefined, other: Owned): boolean {
  const [one, two] = [handed, other].map((each) => JSON.stringify([each?.file, each?.receipt?.senders, each?.doubt]));
  return other === handed || (other.file !== undefined && one === two);
}

export async function scoresOf(course: Course, students: Student[], submissions: Owned[]): Promise<Score[]> {
  const { assignment } = course.template;
  const owned = indexOf(submissions, ({ owner }) => [owner?.id ?? ""]);
  const disputed = indexOf(submissions, ({ others }) => others.map(({ id }) => id));
  const chosen = new Map(students.map((student) => [student, attemptToGrade(owned.get(student.id) ?? [], assignment)]));
  const files = new Map<Student, ProblemFile>();
  for (const [student, handed] of chosen)
    if (handed?.file && !lackIn(handed, assignment)) files.set(student, handed.file);
  const issued = await issuedPapers(course, files);

  const scores: Score[] = [];
  for (const [student, handed] of chosen) {
    await course.pace?.({ done: scores.length, total: chosen.size });
    const [{ paper, doubt } = {}, file, lack] = [issued.get(student), files.get(student), lackIn(handed, assignment)];
    const parts = unanswered(course);
    for (const [index, exercise] of paper?.exercises.entries() ?? [])
      if (file) parts[index] = await marked(course, parts[index] as PartScore, exercise, file, index);
    const passedOver = owned.get(student.id)?.filter((other) => !isCopyOf(handed, other)) ?? [];
    const doubts = [
      doubt,
      handed?.doubt,
      passedOver.length > 0 && `Not graded: ${passedOver.map(({ path }) => path).join(", ")}.`,
    ].filter(Boolean);
    const disputes = (disputed.get(student.id) ?? []).map(
      ({ path, owner }) => `${path} points to this student too, but is taken for ${owner?.id ?? "nobody"}’s.`,
    );
    const isDoubtful = handed ? !lack && doubts.length > 0 : disputes.length > 0;
    scores.push({
      student,
      status: isDoubtful ? "check" : (lack?.status ?? "graded"),
      note: [lack?.note, ...doubts, ...disputes].filter(Boolean).join(" "),
      message: lack?.note ?? (isDoubtful ? checkMessage(paper?.fingerprint === fingerprintOf(file?.parts ?? [])) : ""),
      path: handed?.path ?? "",
      parts,
    });
  }
  return scores;
}

function checkMessage(wasPosed: boolean): string {
  return `${wasPosed ? "" : "The problems in this file are not the ones made for you. "}Your teacher should check this mark.`;
}
