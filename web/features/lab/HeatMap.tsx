import { max, sum } from "d3-array";
import type { ReactElement, ReactNode } from "react";
import type { SiteCount } from "../../../lib/engine/generated.ts";
import { isPhysical } from "../../../lib/text/notation.ts";
import type { SampledLane } from "../../state/runs.ts";
import { ChartCard, type Table } from "../../ui/charts/ChartCard.tsx";
import { figureText } from "../../ui/charts/frame.tsx";
import { visitRun } from "./visits.ts";

/** As in Walk: a column for each guest level and one for the data, and a row for each host level. */
function placeOf({ layer, level, serves }: SiteCount): { row: string; rank: number; column: number } {
  if (layer === null) return { row: "tags", rank: -1, column: serves ?? 0 };
  return isPhysical(layer)
    ? { row: `${layer} L${level}`, rank: level + (layer === "outer" ? 8 : 0), column: serves ?? 0 }
    : { row: layer, rank: 0, column: level };
}

function columnName(column: number): string {
  return column === 0 ? "data" : `L${column} table`;
}

/** Where in the two-dimensional walk the references' cycles go. */
export function HeatMap({ lane, picker }: { lane: SampledLane; picker: ReactNode }): ReactElement {
  const cells = lane.breakdowns.sites.map((count) => ({
    ...count,
    ...placeOf(count),
    onPress: () => visitRun(lane.job, lane.sitesFrom[count.site], { site: count.site }),
  }));
  const [total, hottest] = [sum(cells, ({ cycles }) => cycles) || 1, max(cells, ({ cycles }) => cycles) || 1];
  const rows = [...new Set(cells.toSorted((a, b) => b.rank - a.rank).map(({ row }) => row))];
  const columns = [...new Set(cells.map(({ column }) => column))].sort((a, b) => b - a);
  const table = (): Table => ({
    columns: ["entry", "references", "cycles (model)"],
    rows: cells.map(({ row, column, references, cycles, onPress }) => [
      `${row}, ${columnName(column)}`,
      [{ value: references, onPress }, { value: cycles }],
    ]),
  });
  return (
    <ChartCard title="Where a walk’s cycles go" controls={picker} table={table}>
      <div className="scrolls heat">
        <table>
          <caption>
            {cells.length > 0
              ? "Share of the references’ cycles (model), and cycles for each reference"
              : "No reference was made."}
          </caption>
          <thead>
            <tr>
              <td />
              {columns.map((column) => (
                <th key={column}>{columnName(column)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row}>
                <th scope="row">{row}</th>
                {columns.map((column) => {
                  const cell = cells.find((cell) => cell.row === row && cell.column === column);
                  const share = (100 * (cell?.cycles ?? 0)) / total;
                  return (
                    <td key={column}>
                      {cell && (
                        <button
                          type="button"
                          style={{
                            background: `color-mix(in srgb, var(--host) ${3 + (39 * cell.cycles) / hottest}%, var(--card))`,
                          }}
                          onClick={cell.onPress}
                        >
                          <strong>{share > 0 && share < 0.5 ? "<1%" : `${Math.round(share)}%`}</strong>{" "}
                          <span>{`${figureText(Math.round(cell.cycles / cell.references))} each`}</span>
                        </button>
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </ChartCard>
  );
}
