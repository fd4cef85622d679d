// Moodle XML: a category for each part, with every student's variant as a cloze question, for a quiz to draw from.
import { createElement, type ReactElement, type ReactNode } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { type Exercise, hex, type Question, valueText } from "../course/exercise.ts";
import { Givens } from "../course/Givens.tsx";
import { marginOf } from "../course/marking.ts";
import { legal } from "../slides/export/stills.ts";
import type { Paper } from "./papers.ts";
import type { Template } from "./template.ts";

function clozeOf(question: Question): string {
  const { type, answer = 0, choices = [] } = question;
  if (type === "choice")
    return `{1:MULTICHOICE:${choices.map((choice) => (choice === answer ? `=${choice}` : choice)).join("~")}}`;
  if (type === "count") return `{1:NUMERICAL:=${answer}:0${question.isBitField ? `~=${answer.toString(2)}:0` : ""}}`;
  if (type === "decimal")
    return `{1:NUMERICAL:=${valueText(answer, question)}:${marginOf(Number(answer), question).toPrecision(2)}}`;
  const padded = (): string[] =>
    [1, 2, 3, 4, 8, 16].flatMap((digits) => [hex(answer, digits), hex(answer, digits).slice(2)]);
  return `{1:SHORTANSWER:${[...new Set([...(type === "address" || type === "word" ? padded() : []), `${answer}`])].map((spelling) => `=${spelling}`).join("~")}}`;
}

function tag(name: string, attributes: object | null, ...children: ReactNode[]): ReactElement {
  return createElement(name, attributes, ...children);
}

function questionOf(name: string, exercise: Exercise): ReactElement {
  const html = renderToStaticMarkup(
    <>
      <Givens {...exercise} />
      {[...exercise.questions.entries()].map(([number, question]) => (
        <p key={number}>{`${question.label}: ${clozeOf(question)}`}</p>
      ))}
    </>,
  );
  return tag(
    "question",
    { type: "cloze" },
    tag("name", null, tag("text", null, name)),
    tag("questiontext", { format: "html" }, tag("text", null, html)),
  );
}

/** Constructions and prose are left out, since Moodle could not mark them. */
export function moodleOf(template: Template, papers: Paper[]): string {
  const questions = template.parts.flatMap(({ kind }, index) => {
    const variants = papers.map(({ exercises }) => exercises[index] as Exercise);
    if (variants[0]?.questions.some(({ answer }) => answer === undefined)) return [];
    const category = `$course$/top/${template.assignment.replaceAll("/", "//")}/${index + 1}. ${kind.title}`;
    return [
      tag("question", { type: "category" }, tag("category", null, tag("text", null, category))),
      ...variants.map((exercise, before) => questionOf(`${kind.title} ${before + 1}`, exercise)),
    ];
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n${legal(questions.map((question) => renderToStaticMarkup(question)).join("\n"))}\n</quiz>\n`;
}
