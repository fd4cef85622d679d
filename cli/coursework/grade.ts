import type { Course } from "../../lib/coursework/course.ts";
import { gradescopeOf } from "../../lib/coursework/feedback.ts";
import { markClass, markFiles } from "../../lib/coursework/marks.ts";
import { jsonOf } from "../../lib/engine/results.ts";
import { print } from "../output.ts";
import { reporting } from "../scenario-file.ts";
import { writeAll } from "../write.ts";
import { type CourseFlags, courseOf } from "./course.ts";
import { notSetUp, resultOf } from "./gradescope.ts";
import { feedbackSeries } from "./series.ts";
import { submissionsIn } from "./submissions.ts";

interface Flags extends CourseFlags {
  gradescope?: string;
}

function printSummary(statuses: string[], out: string): Promise<void> {
  const counts = [...new Set(statuses)].map(
    (status) => `${statuses.filter((other) => other === status).length} ${status.replace("check", "to check")}`,
  );
  return print([`${counts.join(", ")}. The results are in ${out}.`]);
}

async function gradeClass(course: Course, folder: string, { out, force }: Flags): Promise<void> {
  const { scores, strays } = await markClass(course, await submissionsIn(folder, out));
  await writeAll(out, markFiles(course.template.title, { scores, strays }), force, feedbackSeries);
  await printSummary([...scores.map(({ status }) => status), ...strays.map(() => "from nobody on the roster")], out);
}

export async function grade(template: string, folder: string, flags: Flags): Promise<void> {
  const [course, { gradescope, out, force }] = [await courseOf(template, flags), flags];
  if (gradescope === undefined) return course && reporting(folder, () => gradeClass(course, folder, flags));
  // Without a results.json, Gradescope tells the student only that the autograder failed.
  const result = (course && (await resultOf(course, folder, gradescope, out))) ?? notSetUp;
  await reporting(out, async () => {
    await writeAll(out, [new File([jsonOf(gradescopeOf(result))], "results.json")], force);
    await printSummary([result.status], out);
  });
}
