// One submission, inside Gradescope's autograder.

import type { Course } from "../../lib/coursework/course.ts";
import { type Score, scoresOf } from "../../lib/coursework/scores.ts";
import { Directory, isNamedAlike, type Sender } from "../../lib/coursework/students.ts";
import { plainDiagnostic, refuse } from "../../lib/engine/errors.ts";
import { listIn, objectIn } from "../../lib/engine/json.ts";
import { treeOf } from "../../lib/engine/syntax.ts";
import { readText } from "../files.ts";
import { report } from "../output.ts";
import { reporting } from "../scenario-file.ts";
import { submissionsIn } from "./submissions.ts";

type Result = Pick<Score, "status" | "message" | "parts">;

export const notSetUp: Result = {
  status: "check",
  message:
    "This is no mark: the autograder is not set up rightly. Please tell your teacher, who can read why in its log.",
  parts: [],
};

/** Gradescope's own `id` for a user is no student's ID. */
async function sendersIn(metadata: string): Promise<Sender[]> {
  const users = listIn(objectIn(treeOf(await readText(metadata))?.value).users).map(objectIn);
  if (users.length === 0) refuse("It names no sender under “users”.", "Give Gradescope’s submission_metadata.json.");
  return users.map(({ sid, email, name }) => ({
    accounts: [sid, email].flatMap((account) => (account ? String(account) : [])),
    name: String(name ?? ""),
  }));
}

/** Nothing, if some input is bad. The name inside a file only chooses among the senders, or a friend's file would earn its marks. */
export async function resultOf(
  course: Course,
  folder: string,
  metadata: string,
  out: string,
): Promise<Result | undefined> {
  const senders = await reporting(metadata, () => sendersIn(metadata));
  const submissions = await reporting(folder, () => submissionsIn(folder, out));
  if (!senders || !submissions) return undefined;
  const directory = new Directory(course.students);
  const candidates = senders.flatMap((sender) => {
    const matching = directory.matching(sender);
    return matching.length > 0 ? matching : course.students.filter((student) => isNamedAlike(sender, student));
  });
  const claimants = submissions.map(({ file }) => directory.withId(file?.student.id));
  const owner =
    candidates.find((student) => claimants.includes(student)) ??
    (candidates.length <= senders.length ? candidates[0] : undefined);
  if (!owner) {
    const names = senders.flatMap(({ accounts = [], name }) => [name, ...accounts]).filter(Boolean);
    const fault = `The roster does not say who "${names.join('" or "')}" is.`;
    await report(
      metadata,
      "warning",
      plainDiagnostic(fault, "Give the roster a column of emails, with this student’s."),
    );
    return {
      status: "check",
      message: `This is no mark. ${fault} Please ask your teacher to add your email to it.`,
      parts: [],
    };
  }
  const owned = submissions.map((submission) => ({ ...submission, owner, others: [] }));
  const [score] = await scoresOf(course, [owner], owned);
  if (score?.note) await report(folder, "warning", plainDiagnostic(score.note, "Look at this submission."));
  return score;
}
