import { type ReactElement, type ReactNode, useState } from "react";
import { countText } from "../../../lib/engine/quantities.ts";

export interface Figure {
  value: number;
  onPress?(): void;
}

export interface Table {
  columns: string[];
  rows: [heading: string, figures: (Figure | undefined)[]][];
}

interface Props {
  title: string;
  /** Beside the title. */
  controls?: ReactNode;
  table(): Table;
  wide?: boolean;
  children: ReactNode;
}

/** A chart, and on request its figures as a table. */
export function ChartCard({ title, controls, table, wide, children }: Props): ReactElement {
  const [tabular, setTabular] = useState(false);
  return (
    <section className={`card chart ${wide ? "spanning" : ""}`} aria-label={title}>
      <div className="toolbar">
        <h2>{title}</h2>
        {controls}
        <button type="button" aria-pressed={tabular} onClick={() => setTabular(!tabular)}>
          Table
        </button>
      </div>
      {tabular ? <Figures name={title} {...table()} /> : children}
    </section>
  );
}

function Figures({ name, columns, rows }: Table & { name: string }): ReactElement {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
    <section className="scrolls figures" aria-label={`${name}, as a table`} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column}>{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([heading, figures]) => (
            <tr key={heading}>
              <th scope="row">{heading}</th>
              {columns.slice(1).map((column, position) => {
                const figure = figures[position];
                const text = figure && countText(figure.value);
                return (
                  <td key={column}>
                    {figure?.onPress ? (
                      <button type="button" className="link" onClick={figure.onPress}>
                        {text}
                      </button>
                    ) : (
                      text
                    )}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
