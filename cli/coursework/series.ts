// How to tell the files of an earlier `generate` or `grade` from the teacher's own.

import { stemOf } from "../../lib/coursework/students.ts";
import { objectIn } from "../../lib/engine/json.ts";
import { treeOf } from "../../lib/engine/syntax.ts";
import type { Series } from "../write.ts";

/** Whether a file is named for the student whose ID stands in brackets at the end of its heading. */
function isNamedFor(heading: string, entry: string): boolean {
  return [...heading.matchAll(/ \(/g)].some(({ index }) =>
    entry.startsWith(`${stemOf(heading.slice(index + 2, -1))}.`),
  );
}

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

export const handoutSeries: Series[] = [
  { within: "problems", fileOf: (entry) => /^student-[\w-]*\.json$/.exec(entry)?.[0], isOurs: isHandout },
  { within: "sheets", fileOf: (entry) => /^student-[\w-]*\.html$/.exec(entry)?.[0], isOurs: isSheet },
];

export const feedbackSeries: Series[] = [
  {
    within: "feedback",
    fileOf: (entry) => (/^student-[\w-]*\.txt$/.test(entry) ? entry : undefined),
    isOurs: (contents, entry) => isNamedFor(/^(.*\))\n[\d.]+ of [\d.]+ points/m.exec(`${contents}`)?.[1] ?? "", entry),
  },
  {
    within: "gradescope",
    fileOf: (entry) => (/^student-[\w-]*$/.test(entry) ? `${entry}/results.json` : undefined),
    isOurs: (contents) =>
      /^{\n {2}"score": .*\n {2}"output": .*\n {2}"output_format": "text",\n {2}"tests"/.test(`${contents}`),
  },
];
