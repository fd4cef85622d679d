import type { ReactElement, ReactNode } from "react";

interface Props {
  title?: string;
  columns: string[];
  rows: ReactNode[][];
}

/** The first cell of a row is its heading. */
export function HtmlTable({ title, columns, rows }: Props): ReactElement {
  return (
    <table>
      {title !== undefined && <caption>{title}</caption>}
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
