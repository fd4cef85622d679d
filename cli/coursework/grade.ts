import { treeOf } from "../../web/edit/jsonc.ts";
import { listIn, objectIn } from "../../web/engine/json.ts";
import { refuse } from "../../web/engine/problems.ts";
import { csvOf, jsonOf } from "../../web/engine/results.ts";
import { slips } from "../../web/practice/slips.ts";
import { readText } from "../files.ts";
import { print } from "../output.ts";
import { reporting } from "../scenario-file.ts";
import { writeAll } from "../write.ts";
import { type CourseFlags, courseOf, type Paper } from "./course.ts";
import { identityOf } from "./roster.ts";
import { feedbackOf, gradescopeOf, type Score, scoreOf, total } from "./scores.ts";
import { type Submission, submissionsIn } from "./submissions.ts";

interface Flags extends CourseFlags {
  gradescope?: string;
}

function rowOf({ paper: { student }, status, note, path, parts }: Score): Record<string, string | number> {
  const { id, name, email } = student;
  const sums = { score: total(parts, "score"), outOf: total(parts, "points"), unmarked: total(parts, "unmarked") };
  return {
    id,
    name,
    email,
    status,
    ...sums,
    ...Object.fromEntries(parts.map(({ name, score }) => [name, score])),
    file: path,
    note,
  };
}

function batchFiles(scores: Score[], strays: Submission[]): File[] {
  const strayRows = strays.map(({ path, flaw, file }) => ({
    status: flaw?.status ?? "unknown",
    file: path,
    note: flaw?.note ?? `The roster has no "${file?.student.id.slice(0, 80)}".`,
  }));
  const tally = Object.entries(slips).map(([slip, meaning]) => {
    const students = scores.filter(({ parts }) =>
      parts.some(({ marks }) => marks.some((mark) => mark.slip === slip)),
    ).length;
    return { slip, students, meaning };
  });
  return [
    new File(["\ufeff", csvOf([...scores.map(rowOf), ...strayRows])], "marks.csv"),
    new File(["\ufeff", csvOf(tally.sort((a, b) => b.students - a.students))], "slips.csv"),
    ...scores.flatMap((score) => [
      new File([feedbackOf(score)], `feedback/${score.paper.student.stem}.txt`),
      new File([jsonOf(gradescopeOf(score))], `gradescope/${score.paper.student.stem}/results.json`),
    ]),
  ];
}

/** Gradescope names the sender in its metadata. */
async function senderIn(metadata: string, papers: Paper[]): Promise<Paper> {
  const { email, sid } = objectIn(listIn(objectIn(treeOf(await readText(metadata))?.value).users)[0]);
  const names = [email, sid].flatMap((name) => (name ? identityOf(String(name)) : []));
  const paper = papers.find(({ student }) =>
    [student.id, student.email].some((own) => names.includes(identityOf(own))),
  );
  return (
    paper ?? refuse(`The roster has nobody called "${names.join('" or "')}".`, "Add the student at the roster’s end.")
  );
}

export async function grade(template: string, folder: string, flags: Flags): Promise<void> {
  const { papers } = (await courseOf(template, flags)) ?? {};
  const { gradescope } = flags;
  const sender = papers && gradescope ? await reporting(gradescope, () => senderIn(gradescope, papers)) : undefined;
  if (!papers || (gradescope && !sender)) return;
  await reporting(folder, async () => {
    const submissions = await submissionsIn(
      folder,
      papers.map(({ student }) => student),
      sender?.student,
    );
    const scores: Score[] = [];
    for (const paper of sender ? [sender] : papers)
      scores.push(
        await scoreOf(
          paper,
          submissions.filter(({ student }) => student === paper.student),
        ),
      );
    const strays = submissions.filter(({ student }) => !student);
    await writeAll(
      flags.out,
      sender
        ? scores.map((score) => new File([jsonOf(gradescopeOf(score))], "results.json"))
        : batchFiles(scores, strays),
      flags.force,
    );
    const statuses = [...scores.map(({ status }) => status), ...strays.map(() => "from nobody on the roster")];
    const counts = [...new Set(statuses)].map(
      (status) => `${statuses.filter((other) => other === status).length} ${status.replace("check", "to check")}`,
    );
    await print([`${counts.join(", ")}. The results are in ${flags.out}.`]);
  });
}
