import type { ReactElement } from "react";
import type { TextTable } from "./scene.ts";

/** The first cell of a row is its heading. */
export function HtmlTable({ title, columns, rows }: TextTable): ReactElement {
  return (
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
        {[...rows.entries()].map(([number, [heading, ...cells]]) => (
          <tr key={number}>
            <th scope="row">{heading}</th>
            {[...cells.entries()].map(([column, cell]) => (
              <td key={column}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
