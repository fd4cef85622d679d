import { handoutsOf } from "../../lib/coursework/handouts.ts";
import { counted } from "../../lib/engine/quantities.ts";
import { print } from "../output.ts";
import { reporting } from "../scenario-file.ts";
import { writeAll } from "../write.ts";
import { type CourseFlags, courseOf } from "./course.ts";
import { handoutSeries } from "./series.ts";

export async function generate(template: string, flags: CourseFlags): Promise<void> {
  const course = await courseOf(template, flags);
  const files = course && (await reporting(template, () => handoutsOf(course)));
  if (!course || !files) return;
  await reporting(flags.out, async () => {
    await writeAll(flags.out, files, flags.force, handoutSeries);
    await print([
      `Wrote problems and sheets for ${counted(course.students.length, "student")} in ${flags.out}. Keep its key folder to yourself.`,
    ]);
  });
}
