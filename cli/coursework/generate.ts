import { csvOf, jsonOf } from "../../web/engine/results.ts";
import { counted } from "../../web/narration/notation.ts";
import { valueText } from "../../web/practice/exercise.ts";
import { print } from "../output.ts";
import { reporting } from "../scenario-file.ts";
import { writeAll } from "../write.ts";
import { type CourseFlags, courseOf } from "./course.ts";
import { moodleOf } from "./moodle.tsx";
import { sheetOf } from "./sheet.tsx";

export async function generate(template: string, flags: CourseFlags): Promise<void> {
  const course = await courseOf(template, flags);
  if (!course) return;
  const key = course.papers.flatMap(({ student: { id, name, stem }, exercises }) =>
    exercises.flatMap(({ questions }, index) =>
      questions.map((question) => ({
        id,
        name,
        file: stem,
        part: index + 1,
        question: question.label,
        answer: question.goal?.join(" and ") ?? valueText(question.answer, question),
      })),
    ),
  );
  const files = [
    ...course.papers.flatMap(({ student, file }) => [
      new File([jsonOf(file)], `problems/${student.stem}.json`),
      new File([sheetOf(file)], `sheets/${student.stem}.html`),
    ]),
    new File(["\ufeff", csvOf(key)], "key/answers.csv"),
    new File([moodleOf(course)], "key/moodle.xml"),
  ];
  await reporting(flags.out, async () => {
    await writeAll(flags.out, files, flags.force);
    await print([
      `Wrote problems and sheets for ${counted(course.papers.length, "student")} in ${flags.out}. Keep its key folder to yourself.`,
    ]);
  });
}
