import type { ReactElement } from "react";
import type { FramePool } from "../../engine/generated.ts";
import { countText } from "../../engine/quantities.ts";
import type { ToneName } from "../palette.ts";
import { Label } from "../parts/Label.tsx";
import { useScene } from "../scene.ts";
import type { PoolLayout } from "./layout.ts";

interface Props {
  pool: FramePool;
  layout: PoolLayout;
  names: string[];
  tone: ToneName;
}

/** The textbook's grid: a column for each use, with what every frame held after it. */
export function UseGrid({ pool, layout: { top, pitch, grid }, names, tone }: Props): ReactElement {
  const { palette } = useScene();
  const columns = Math.floor(grid.width / grid.cell);
  const [uses, bottom] = [pool.uses.slice(-columns), top + pitch * pool.places.length];
  return (
    <g>
      {Array.from({ length: columns }, (_, column) => {
        const [x, use] = [grid.left + column * grid.cell, uses[column]];
        const isOpen = use?.fault === null;
        const size = (text: string): number =>
          text.length > 3 ? 10.5 : text.length > 2 || pitch < 22 ? 12 : pitch > 60 ? 18 : 15;
        const name = names[use?.page ?? -1] ?? "";
        return (
          <g key={x} data-use={use ? (isOpen ? "open" : use.fault ? "fault" : "hit") : undefined}>
            <Label at={[x + grid.cell / 2, top - 12]} size={size(name)} tone={isOpen ? tone : "plain"} bold>
              {name}
            </Label>
            {pool.places.map(({ number }, row) => {
              const page = use?.held[row] ?? null;
              const [isUsed, text] = [page !== null && page === use?.page, names[page ?? -1] ?? ""];
              const isNew = isUsed && use?.fault === true;
              return (
                <g key={number}>
                  <rect
                    x={x}
                    y={top + row * pitch}
                    width={grid.cell}
                    height={pitch}
                    fill={isNew ? palette[tone].ink : isUsed ? palette[tone].wash : palette.card}
                    stroke={palette.line}
                  />
                  <Label
                    at={[x + grid.cell / 2, top + (row + 0.5) * pitch]}
                    size={size(text)}
                    tone={isUsed ? tone : "muted"}
                    inverse={isNew}
                    bold={isUsed}
                  >
                    {text}
                  </Label>
                </g>
              );
            })}
            <Label
              at={[x + grid.cell / 2, bottom + 12]}
              size={11}
              tone={use?.fault ? "fault" : "muted"}
              bold={use?.fault === true}
            >
              {!use || isOpen ? "" : use.fault ? "fault" : "hit"}
            </Label>
          </g>
        );
      })}
      {uses.at(-1)?.fault === null && (
        <rect
          x={grid.left + (uses.length - 1) * grid.cell}
          y={top - 24}
          width={grid.cell}
          height={bottom - top + 24}
          rx={3}
          fill="none"
          stroke={palette[tone].ink}
          strokeWidth={2}
        />
      )}
    </g>
  );
}

/** In place of the grid, when there are too many frames for rows: a square for each. */
export function FrameMarks({ pool, layout: { top, pitch, grid }, tone }: Omit<Props, "names">): ReactElement {
  const { palette } = useScene();
  const height = pitch * pool.places.length;
  const side = Math.max(4, Math.min(30, Math.floor(Math.sqrt((grid.width * height) / pool.marks.length) * 0.92)));
  const perRow = Math.floor(grid.width / side);
  const marks = [...pool.marks].slice(0, perRow * Math.floor(height / side));
  const fills: Record<string, string> = { a: palette[tone].ink, u: palette[tone].wash, "-": palette.card };
  return (
    <g>
      <Label at={[grid.left, top - 12]} anchor="start" size={12} fit={grid.width}>
        {`${marks.length < pool.capacity ? `First ${countText(marks.length)}` : "All frames"}. Dark: A is set.`}
      </Label>
      {[...marks.entries()].map(([number, mark]) => (
        <rect
          key={number}
          x={grid.left + (number % perRow) * side}
          y={top + Math.floor(number / perRow) * side}
          width={side - 1.5}
          height={side - 1.5}
          fill={pool.policy === "clock" && number === pool.hand ? palette.fault.ink : fills[mark]}
          stroke={palette.line}
        />
      ))}
    </g>
  );
}
