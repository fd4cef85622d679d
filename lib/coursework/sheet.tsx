import { renderToStaticMarkup } from "react-dom/server";
import { Givens } from "../course/Givens.tsx";
import type { ProblemFile } from "../course/problem-file.ts";
import { counted } from "../engine/quantities.ts";

const style = `body { max-width: 46em; margin: 1.5em auto; font: 11pt/1.4 system-ui, sans-serif }
section { break-inside: avoid } h2 { font-size: 1.1em } li { margin: .7em 0 }
.scrolls { display: inline-block; margin: 0 2em 0.8em 0; vertical-align: top }
table { border-collapse: collapse; font-family: monospace } caption { text-align: left; white-space: nowrap }
th, td { padding: 0 .4em; border: 1px solid #bbb; text-align: left }
.line { display: inline-block; width: 12em; border-bottom: 1px solid } .box { height: 10em; border: 1px solid }`;

/** One student's problems, for paper. */
export function sheetOf({ title, student, parts }: ProblemFile): string {
  const page = (
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <title>{title}</title>
        <style>{style}</style>
      </head>
      <body>
        <h1>{title}</h1>
        <p>{`${student.name} (${student.id})`}</p>
        {[...parts.entries()].map(([index, part]) => (
          <section key={index}>
            <h2>{`${index + 1}. ${part.title} (${counted(part.points, "point")})`}</h2>
            <Givens {...part} />
            <ol type="a">
              {[...part.blanks.entries()].map(([number, { label, type, choices }]) => (
                <li key={number}>
                  {`${label}: `}
                  {choices?.map((choice) => `☐ ${choice}`).join("\u2003") ??
                    (type === "scenario" ? (
                      "build it in Pagewalk, from your problem file."
                    ) : (
                      <div className={type === "essay" ? "box" : "line"} />
                    ))}
                </li>
              ))}
            </ol>
          </section>
        ))}
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToStaticMarkup(page)}\n`;
}
