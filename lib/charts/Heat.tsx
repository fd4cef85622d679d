import { max, sum } from "d3-array";
import { scaleBand } from "d3-scale";
import type { ReactElement } from "react";
import { textWidth } from "../draw/parts/Label.tsx";
import { counted } from "../engine/quantities.ts";
import type { HeatChart } from "./chart.ts";
import { type Drawing, figureText, Mark } from "./parts.tsx";

export function Heat({ chart: { rows, columns, cells }, width, height, palette }: Drawing<HeatChart>): ReactElement {
  const [total, hottest] = [sum(cells, ({ value }) => value) || 1, max(cells, ({ value }) => value) || 1];
  const x = scaleBand(columns, [(max(rows, (row) => textWidth(row, 12)) ?? 0) + 8, width]).paddingInner(0.03);
  const y = scaleBand(rows, [18, height - 18]).paddingInner(0.06);
  const hasTwoLines = y.bandwidth() >= 28;
  const caption = `Share of the references’ cycles (model)${hasTwoLines ? ", and cycles for each" : ""}`;
  return (
    <>
      <g fontSize={12} fill={palette.muted.ink}>
        {columns.map((column) => (
          <text key={column} x={(x(column) ?? 0) + x.bandwidth() / 2} y={12} textAnchor="middle">
            {column}
          </text>
        ))}
        {rows.map((row) => (
          <text key={row} y={(y(row) ?? 0) + y.bandwidth() / 2 + 4}>
            {row}
          </text>
        ))}
        <text x={width / 2} y={height - 3} textAnchor="middle">
          {cells.length > 0 ? caption : "No reference was made."}
        </text>
      </g>
      {cells.map(({ row, column, value, references, onPress }) => {
        const [share, middle] = [(100 * value) / total, y.bandwidth() / 2];
        return (
          <Mark
            key={`${row} ${column}`}
            title={`${row}, ${column}: ${counted(references, "reference")}`}
            onPress={onPress}
          >
            <g transform={`translate(${x(column)},${y(row)})`} textAnchor="middle">
              <rect
                width={x.bandwidth()}
                height={y.bandwidth()}
                rx={4}
                fill={palette.host.ink}
                fillOpacity={0.04 + (0.38 * value) / hottest}
              />
              <text x={x.bandwidth() / 2} y={middle + (hasTwoLines ? -2 : 4)} fontWeight={600}>
                {share > 0 && share < 0.5 ? "<1%" : `${Math.round(share)}%`}
              </text>
              {hasTwoLines && (
                <text
                  x={x.bandwidth() / 2}
                  y={middle + 11}
                  fontSize={12}
                >{`${figureText(Math.round(value / references))} each`}</text>
              )}
            </g>
          </Mark>
        );
      })}
    </>
  );
}
