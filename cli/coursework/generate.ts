import { valueText } from "../../lib/course/exercise.ts";
import { objectIn } from "../../lib/engine/json.ts";
import { counted } from "../../lib/engine/quantities.ts";
import { jsonOf } from "../../lib/engine/results.ts";
import { treeOf } from "../../lib/engine/syntax.ts";
import { print } from "../output.ts";
import { reporting } from "../scenario-file.ts";
import { type Series, writeAll } from "../write.ts";
import { type CourseFlags, courseOf } from "./course.ts";
import { moodleOf } from "./moodle.tsx";
import { papersOf, problemFileOf } from "./papers.ts";
import { sheetOf } from "./sheet.tsx";
import { spreadsheetOf } from "./spreadsheet.ts";
import { isNamedFor, stemOf } from "./students.ts";

/** One that holds answers is a student's work, and stays. */
function isHandout(contents: Buffer, entry: string): boolean {
  const { pagewalk, student, answers } = objectIn(treeOf(`${contents}`)?.value);
  return (
    pagewalk === "problems" && JSON.stringify(answers) === "[]" && entry === `${stemOf(`${objectIn(student).id}`)}.json`
  );
}

function isSheet(contents: Buffer, entry: string): boolean {
  const heading = /<\/style><\/head><body><h1>.*?<\/h1><p>(.*?)<\/p><section><h2>1\. /s.exec(`${contents}`)?.[1] ?? "";
  return isNamedFor(heading.replaceAll("&#x27;", "'").replaceAll("&amp;", "&"), entry);
}

const handouts: Series[] = [
  { within: "problems", fileOf: (entry) => /^student-[\w-]*\.json$/.exec(entry)?.[0], isOurs: isHandout },
  { within: "sheets", fileOf: (entry) => /^student-[\w-]*\.html$/.exec(entry)?.[0], isOurs: isSheet },
];

export async function generate(template: string, flags: CourseFlags): Promise<void> {
  const course = await courseOf(template, flags);
  const papers = course && (await reporting(template, () => papersOf(course)));
  if (!course || !papers) return;
  const key = papers.flatMap(({ student: { id, name, stem }, exercises }) =>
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
    ...papers.flatMap((paper) => {
      const [file, { stem }] = [problemFileOf(course, paper), paper.student];
      return [new File([jsonOf(file)], `problems/${stem}.json`), new File([sheetOf(file)], `sheets/${stem}.html`)];
    }),
    spreadsheetOf(key, "key/answers.csv"),
    new File([moodleOf(course.template, papers)], "key/moodle.xml"),
  ];
  await reporting(flags.out, async () => {
    await writeAll(flags.out, files, flags.force, handouts);
    await print([
      `Wrote problems and sheets for ${counted(papers.length, "student")} in ${flags.out}. Keep its key folder to yourself.`,
    ]);
  });
}
