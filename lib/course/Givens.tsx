import type { ReactElement } from "react";
import type { Statement } from "./exercise.ts";

/** The same on screen, on paper and in Moodle. */
export function Givens({ text, tables }: Omit<Statement, "blanks">): ReactElement {
  return (
    <div className="givens">
      {[...text.entries()].map(([number, paragraph]) => (
        <p key={number}>{paragraph}</p>
      ))}
      {tables.map(({ title, columns, rows }) => (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
        <div key={title} className="scrolls" tabIndex={0}>
          <table>
            <caption>{title}</caption>
            <thead>
              <tr>
                {columns.map((column) => (
                  <th key={column}>{column}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {[...rows.entries()].map(([number, cells]) => (
                <tr key={number}>
                  {[...cells.entries()].map(([column, cell]) =>
                    column === 0 ? (
                      <th key={column} scope="row">
                        {cell}
                      </th>
                    ) : (
                      <td key={column}>{cell}</td>
                    ),
                  )}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      ))}
    </div>
  );
}
