// One student's marks, and the forms in which they are handed back.
import { valueText } from "../../web/practice/exercise.ts";
import { earns, type Mark, marksOf } from "../../web/practice/marking.ts";
import { theFramer } from "../source-file.ts";
import type { Paper } from "./course.ts";
import { identityOf } from "./roster.ts";
import type { Submission } from "./submissions.ts";

export interface PartScore {
  name: string;
  points: number;
  score: number;
  /** The points that wait for a person. */
  unmarked: number;
  marks: Mark[];
  feedback: string;
}

export interface Score {
  paper: Paper;
  status: "graded" | "check" | "missing" | "malformed" | "too large";
  note: string;
  path: string;
  parts: PartScore[];
}

export function total(parts: PartScore[], of: "score" | "points" | "unmarked"): number {
  return rounded(parts.reduce((sum, part) => sum + part[of], 0));
}

function rounded(points: number): number {
  return Math.round(points * 100) / 100;
}

/** What a person should look at, although it was graded. */
function doubtsAbout({ student, file }: Paper, handed: Submission, others: Submission[]): string[] {
  const isOwn = identityOf(handed.file?.student.id ?? "") === identityOf(student.id);
  const givens = (parts = file.parts): string => JSON.stringify(parts.map(({ text, tables }) => [text, tables]));
  return [
    !isOwn && `The file was made for ${handed.file?.student.id.slice(0, 80) || "nobody"}.`,
    isOwn &&
      givens(handed.file?.parts) !== givens() &&
      "Its problems are not the ones made now. Check the salt, the template and the roster.",
    others.length > 0 && `Not graded: ${others.map(({ path }) => path).join(", ")}.`,
  ].filter((doubt) => typeof doubt === "string");
}

/** Of a file, only the answers are believed. Of several, the one with the most of them is graded. */
export async function scoreOf(paper: Paper, submissions: Submission[]): Promise<Score> {
  const filled = ({ file }: Submission): number => file?.answers.flat().filter(Boolean).length ?? -1;
  const [handed, ...others] = submissions.toSorted((a, b) => filled(b) - filled(a));
  const parts: PartScore[] = [];
  for (const [index, exercise] of paper.exercises.entries()) {
    const [{ title = "", points = 0 } = {}, answers = []] = [paper.file.parts[index], handed?.file?.answers[index]];
    const marks = await marksOf(theFramer(), exercise, answers);
    const share = (counts: (mark: Mark) => boolean): number =>
      rounded((points * marks.filter(counts).length) / marks.length);
    const lines = exercise.questions.map((question, number) => {
      const [mark, typed] = [marks[number] as Mark, question.type === "scenario" ? "" : (answers[number] ?? "")];
      const right =
        mark.verdict === "right" || question.answer === undefined
          ? ""
          : ` The answer is ${valueText(question.answer, question)}.`;
      return `${question.label}: ${typed.slice(0, question.type === "essay" ? 10_000 : 80)}\n  ${mark.remark.replace("Not yet.", "Wrong.")}${right}`;
    });
    const feedback = lines.join("\n").replace(/(?!\n)\p{Cc}/gu, " ");
    parts.push({
      name: `${index + 1}. ${title}`,
      points,
      score: share(earns),
      unmarked: share(({ verdict }) => verdict === "unmarked"),
      marks,
      feedback,
    });
  }
  const doubts = handed?.file ? doubtsAbout(paper, handed, others) : [];
  const status = handed ? (handed.flaw?.status ?? (doubts.length > 0 ? "check" : "graded")) : "missing";
  return {
    paper,
    status,
    note: handed ? (handed.flaw?.note ?? doubts.join(" ")) : "No file was found.",
    path: handed?.path ?? "",
    parts,
  };
}

export function feedbackOf({ paper: { file }, note, parts }: Score): string {
  const heading = `${file.title}: ${file.student.name} (${file.student.id})\n${total(parts, "score")} of ${total(parts, "points")} points. ${note}`;
  return `${[heading.trim(), ...parts.map(({ name, score, points, feedback }) => `${name}: ${score} of ${points}\n${feedback}`)].join("\n\n")}\n`;
}

/** The feedback holds answers, so it stays hidden until the grades are published. */
export function gradescopeOf({ status, note, parts }: Score): object {
  const visibility = "after_published";
  return {
    score: total(parts, "score"),
    output: status === "graded" ? "Your answers were received." : note,
    output_format: "text",
    tests: parts.map(({ name, score, points, feedback }) => ({
      name,
      score,
      max_score: points,
      output: feedback,
      output_format: "text",
      visibility,
    })),
  };
}
