// A teacher's own marks for prose.

import { unreadRemark } from "../course/marking.ts";
import { type PartScore, rounded, type Score } from "./scores.ts";
import { identityOf, type Student } from "./students.ts";

export interface ProseMark {
  /** What was marked. Another answer must be marked afresh. */
  answer: string;
  /** As typed. */
  points: string;
  comment: string;
}

export type ProseMarks = Record<string, ProseMark>;

export function proseKey({ id }: Student, part: number): string {
  return `${identityOf(id)} ${part + 1}`;
}

export function proseText({ prose }: PartScore): string {
  return prose.map(([, answer]) => answer).join("\n\n");
}

/** Nothing, unless it is a number of points that the prose can earn. */
export function pointsIn(mark: ProseMark | undefined, part: PartScore): number | undefined {
  const points =
    mark?.answer === proseText(part) && mark.points.trim() ? Number(mark.points.replace(",", ".")) : Number.NaN;
  return points >= 0 && points <= part.unmarked ? points : undefined;
}

export function withProseMarks(score: Score, given: ProseMarks): Score {
  const parts = score.parts.map((part, index): PartScore => {
    const mark = given[proseKey(score.student, index)];
    const points = pointsIn(mark, part);
    if (points === undefined) return part;
    return {
      ...part,
      score: rounded(part.score + points),
      unmarked: 0,
      marks: part.marks.map((own) => (own.verdict === "unmarked" ? { ...own, verdict: "read" } : own)),
      feedback: part.feedback.replaceAll(unreadRemark, () => mark?.comment.trim() || "Your teacher has read this."),
    };
  });
  return { ...score, parts };
}
