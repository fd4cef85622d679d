// What is handed out, and the key.

import { keyText } from "../course/exercise.ts";
import { jsonOf } from "../engine/results.ts";
import type { Course } from "./course.ts";
import { moodleOf } from "./moodle.tsx";
import { papersOf, problemFileOf } from "./papers.ts";
import { sheetOf } from "./sheet.tsx";
import { spreadsheetOf } from "./spreadsheet.ts";

export async function handoutsOf(course: Course): Promise<File[]> {
  const papers = await papersOf(course);
  const key = papers.flatMap(({ student: { id, name, stem }, exercises }) =>
    exercises.flatMap(({ questions }, index) =>
      questions.map((question) => ({
        id,
        name,
        file: stem,
        part: index + 1,
        question: question.label,
        answer: keyText(question),
      })),
    ),
  );
  return [
    ...papers.flatMap((paper) => {
      const [file, { stem }] = [problemFileOf(course, paper), paper.student];
      return [new File([jsonOf(file)], `problems/${stem}.json`), new File([sheetOf(file)], `sheets/${stem}.html`)];
    }),
    spreadsheetOf(key, "key/answers.csv"),
    new File([moodleOf(course.template, papers)], "key/moodle.xml"),
  ];
}
