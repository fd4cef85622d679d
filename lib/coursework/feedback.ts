// The forms in which marks are handed back to a student.
import { type PartScore, type Score, total } from "./scores.ts";

export function isUnmarked({ marks }: PartScore): boolean {
  return marks.some(({ verdict }) => verdict === "unmarked");
}

function waiting(parts: PartScore[]): string {
  return parts.some(isUnmarked) ? `${total(parts, "unmarked")} of the points are not marked yet.` : "";
}

function sentences(...texts: string[]): string {
  return texts.filter(Boolean).join(" ");
}

export function feedbackOf(title: string, { student, message, parts }: Score): string {
  const sum = `${total(parts, "score")} of ${total(parts, "points")} points${parts.some(isUnmarked) ? " so far" : ""}.`;
  const heading = `${title}: ${student.name} (${student.id})\n${sentences(sum, waiting(parts), message)}`;
  const sections = parts
    .filter(({ marks }) => marks.length > 0)
    .map((part) => {
      const earned = isUnmarked(part) ? `not marked yet, worth ${part.points}` : `${part.score} of ${part.points}`;
      return `${part.name}: ${earned}\n${part.feedback}`;
    });
  return `${[heading, ...sections].join("\n\n")}\n`;
}

/** The feedback holds answers, so it stays hidden until the grades are published. */
export function gradescopeOf({ message, parts }: Pick<Score, "message" | "parts">): object {
  return {
    score: total(parts, "score"),
    output: sentences(message || "Your answers were received.", waiting(parts)),
    output_format: "text",
    tests: parts.map((part) => ({
      name: part.name,
      score: isUnmarked(part) ? undefined : part.score,
      max_score: part.points,
      output: part.feedback,
      output_format: "text",
      visibility: "after_published",
    })),
  };
}
