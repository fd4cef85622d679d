// A design's registers, tables and caches, side by side. Those that do not fit are only named.

import type { ReactElement } from "react";
import { reached, type Step } from "../../draw/attempt.ts";
import { clipped, Label, textWidth } from "../../draw/parts/Label.tsx";
import { Pressable } from "../../draw/parts/Pressable.tsx";
import { canvas, useScene } from "../../draw/scene.ts";
import type { ScriptRow, ScriptStructure } from "../../engine/generated.ts";
import { counted, shortened } from "../../engine/quantities.ts";
import type { Notation } from "../../text/notation.ts";
import { structuresIn, valueText } from "./words.ts";

export const structuresHeight = 140;
const [rowHeight, size, padding, between, foldedWidth, mostRows] = [22, 11.5, 12, 12, 104, 5];

interface Grid {
  /** With the index of the structure's row that each shows. A heading has none. */
  rows: [index: number | undefined, cells: string[]][];
  widths: number[];
}

/** Registers are listed downwards, in two columns if they are many. */
function gridOf({ kind, fields, rows }: ScriptStructure, say: Notation): Grid {
  const texts = (values: string[]): string[] => values.map((value, word) => valueText(fields[word] ?? "", value, say));
  const names = fields.map((field) => shortened(field, 12));
  const pairs = texts(rows[0]?.values ?? []).map((text, word) => [names[word] ?? "", text]);
  const lines: Grid["rows"] =
    kind === "registers"
      ? pairs.slice(0, mostRows).map((pair, word) => [0, [...pair, ...(pairs[word + mostRows] ?? [])]])
      : [
          [undefined, ["", ...names]],
          ...rows.map(({ index, values }): Grid["rows"][number] => [index, [String(index), ...texts(values)]]),
        ];
  const widest = (column: number): number =>
    Math.max(...lines.map(([, cells]) => textWidth(cells[column] ?? "", size, true)));
  return { rows: lines, widths: (lines[0]?.[1] ?? []).map((_, column) => widest(column) + padding) };
}

function rowsOf({ event }: Step): ScriptRow[] {
  if (event.kind !== "script" || ("hit" in event && !event.hit) || event.step === "forget") return [];
  return "row" in event ? [event.row] : "rows" in event ? event.rows : [];
}

export function Structures({ steps, top }: { steps: Step[]; top: number }): ReactElement {
  const scene = useScene();
  const structures = structuresIn(scene);
  const taken = reached(steps);
  const grids = structures.map((structure) => gridOf(structure, scene.say));
  const wanted = grids.map(({ widths }, number) =>
    Math.max(
      widths.reduce((sum, width) => sum + width, 0),
      textWidth(titleOf(structures[number] as ScriptStructure), 12.5),
    ),
  );
  // The latest to be used unfolds first.
  const used = taken.flatMap(rowsOf).map((row) => row.structure);
  const widths = wanted.map((width) => Math.min(width, foldedWidth));
  const spare = (): number =>
    (scene.size ?? canvas).width - 4 - widths.reduce((sum, width) => sum + width + between, -between);
  const unfolded = [...new Set([...used.reverse(), ...structures.keys()])].filter((number, rank) => {
    const growth = (wanted[number] ?? 0) - (widths[number] ?? 0);
    const fits = rank === 0 || growth <= spare();
    if (fits) widths[number] = (widths[number] ?? 0) + Math.min(growth, spare());
    return fits;
  });
  const share = Math.min(60, spare() / structures.length);
  let left = 2 + (spare() - share * structures.length) / 2;
  return (
    <g>
      {structures.map((structure, number) => {
        const width = (widths[number] ?? 0) + share;
        left += width + between;
        const own = taken.flatMap((step) =>
          rowsOf(step)
            .filter((row) => row.structure === number)
            .map(({ index }) => ({ index, step })),
        );
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: two structures may have one name.
          <g key={number} transform={`translate(${left - width - between},${top})`}>
            <Panel
              structure={structure}
              grid={unfolded.includes(number) ? grids[number] : undefined}
              width={width}
              uses={own}
            />
          </g>
        );
      })}
    </g>
  );
}

function titleOf({ name, kind, capacity }: ScriptStructure): string {
  const amount = kind === "table" ? counted(capacity, "row") : counted(capacity, "entry", "entries");
  return `${shortened(name, 24)}${kind === "registers" ? "" : ` · ${amount}`}`;
}

interface PanelProps {
  structure: ScriptStructure;
  grid: Grid | undefined;
  width: number;
  uses: { index: number; step: Step }[];
}

function Panel({ structure, grid, width, uses }: PanelProps): ReactElement {
  const { palette, onChoose } = useScene();
  const scale = width / (grid?.widths.reduce((sum, own) => sum + own, 0) || 1);
  const height = (grid?.rows.length ?? mostRows) * rowHeight;
  const title = clipped(titleOf(structure), width + 4, 12.5);
  return (
    <g>
      <Pressable choice={{ structure: "script" }} name={title}>
        <Label at={[0, 8]} anchor="start" tone="shadow" size={12.5} bold>
          {title}
        </Label>
        <rect
          y={22}
          width={width}
          height={height}
          fill={grid ? palette.card : palette.muted.wash}
          stroke={palette.line}
        />
      </Pressable>
      {!grid && <Label at={[width / 2, 22 + height / 2]}>{onChoose ? "press to list" : "…"}</Label>}
      {[...(grid?.rows ?? []).entries()].map(([line, [index, cells]]) => {
        const phase = uses.findLast((use) => use.index === index)?.step.phase;
        const fill = phase
          ? palette.shadow[phase === "current" ? "ink" : "wash"]
          : index === undefined
            ? palette.muted.wash
            : "none";
        let right = 0;
        return (
          <g key={line} transform={`translate(0,${22 + line * rowHeight})`} pointerEvents="none">
            <rect width={width} height={rowHeight} fill={fill} stroke={palette.line} />
            {[...cells.entries()].map(([column, cell]) => {
              const room = (grid?.widths[column] ?? 0) * scale;
              const isName = index === undefined || (structure.kind === "registers" ? column % 2 === 0 : column === 0);
              right += room;
              return (
                <Label
                  key={column}
                  at={[column === 0 ? padding / 2 : right - padding / 2, rowHeight / 2]}
                  anchor={column === 0 ? "start" : "end"}
                  size={size}
                  tone={phase ? "shadow" : isName ? "muted" : "plain"}
                  inverse={phase === "current"}
                  mono
                >
                  {clipped(cell, room - padding + 1, size, true)}
                </Label>
              );
            })}
          </g>
        );
      })}
    </g>
  );
}
