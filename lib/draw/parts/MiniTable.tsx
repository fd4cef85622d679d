import type { ReactElement } from "react";
import type { FormatInfo, TableView, Verdict } from "../../engine/generated.ts";
import type { Notation } from "../../text/notation.ts";
import type { Point } from "../geometry.ts";
import { indexBits } from "../layers.ts";
import type { ToneName } from "../palette.ts";
import { sameEntry, useScene } from "../scene.ts";
import { Label } from "./Label.tsx";
import { Pressable } from "./Pressable.tsx";

export const rowHeight = 26;

/** An entry in a few letters: the number of the frame that it names. */
export function frameText(verdict: Verdict, format: FormatInfo, say: Notation): string {
  if ("address" in verdict) return say.number(BigInt(verdict.address) >> BigInt(format.offsetBits));
  return { absent: "absent", malformed: "illegal", denied: "denied", unmarked: "A/D clear" }[verdict.is];
}

interface Props {
  /** Its top left corner. */
  at: Point;
  width: number;
  format: FormatInfo;
  view: TableView;
  /** Of the selected row. */
  tone: ToneName;
  current: boolean;
  /** What to call the selected row, where the table is a part of a longer array. */
  numbered?: number;
  /** Its frames are not shown. */
  hidden?: boolean;
}

/** The selected entry of a table, between its neighbours. */
export function MiniTable({
  at: [left, top],
  width,
  format,
  view,
  tone,
  current,
  numbered = view.index,
  hidden,
}: Props): ReactElement {
  const { palette, say, selected } = useScene();
  const { layer, level } = view.table;
  return (
    <g>
      {view.rows.map((row, position) => {
        const [y, chosen] = [top + position * rowHeight, row.index === view.index];
        const entry = chosen ? view.table : { ...view.table, input: row.input };
        const [index, frame] = [
          say.field(numbered + row.index - view.index, indexBits(format, level)),
          hidden ? "?" : frameText(row.verdict, format, say),
        ];
        const size = Math.min(12.5, (width - 14) / (0.6 * (index.length + frame.length + 1)));
        const style = { tone: chosen ? tone : "muted", inverse: chosen && current, size, mono: true } as const;
        const fill = chosen ? palette[tone][current ? "ink" : "wash"] : palette.card;
        return (
          <g key={row.index}>
            <Pressable
              choice={hidden ? undefined : { entry }}
              name={`${say.level(layer, level)} entry ${index}: ${frame}`}
            >
              <rect
                x={left}
                y={y}
                width={width}
                height={rowHeight}
                fill={fill}
                stroke={palette.line}
                data-state={chosen && current ? "current" : undefined}
              />
            </Pressable>
            {sameEntry(selected, entry) && (
              <rect
                x={left + 1}
                y={y + 1}
                width={width - 2}
                height={rowHeight - 2}
                fill="none"
                stroke={palette.plain.ink}
                strokeWidth={2}
              />
            )}
            <Label at={[left + 7, y + rowHeight / 2]} anchor="start" {...style}>
              {index}
            </Label>
            <Label at={[left + width - 7, y + rowHeight / 2]} anchor="end" {...style}>
              {frame}
            </Label>
          </g>
        );
      })}
    </g>
  );
}
