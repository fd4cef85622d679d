import type { ReactElement } from "react";
import { type Column, columnsBetween } from "../../draw/geometry.ts";
import { Label } from "../../draw/parts/Label.tsx";
import { Pressable } from "../../draw/parts/Pressable.tsx";
import { canvas, layerTones, useScene } from "../../draw/scene.ts";
import type { CuckooSlot, CuckooTable } from "../../engine/generated.ts";
import { countText, pageSizeText } from "../../engine/quantities.ts";
import { capitalized } from "../../text/notation.ts";

/** The slots around the address's candidates in one table and, while that grows, in its larger ways beside it. */
export function Ways({ table, top }: { table: CuckooTable; top: number }): ReactElement {
  const { say } = useScene();
  const { layer, size, used, pointer, generations } = table;
  const halves = columnsBetween(50, canvas.width + 14, generations.length);
  const rowHeight = (canvas.height - top - 14) / 3;
  const slots = generations[0]?.slots ?? 0;
  const name = capitalized(`${say.virtualized ? `${layer} ` : ""}table of ${pageSizeText(size)} pages`);
  const titles =
    generations.length === 1
      ? [`${name}: ${countText(used)} of 3 × ${countText(slots)} slots in use`]
      : [
          `${name}: moved up to slot ${countText(pointer)} of ${countText(slots)}`,
          `Its larger ways, of ${countText(generations[1]?.slots ?? 0)} slots`,
        ];
  return (
    <g>
      {[0, 1, 2].map((way) => (
        <Label key={way} at={[4, top + 14 + (way + 0.5) * rowHeight]} anchor="start" size={12.5}>{`way ${way}`}</Label>
      ))}
      {[...generations.entries()].map(([age, { ways }]) => {
        const { left, width } = halves[age] as Column;
        return (
          <g key={age}>
            <Label at={[left, top]} anchor="start" tone={layerTones[layer]} fit={width - 16} bold>
              {titles[age] ?? ""}
            </Label>
            {[...ways.entries()].flatMap(([way, row]) =>
              row.map((slot, position) => (
                <Slot
                  key={`${way} ${slot.index}`}
                  slot={slot}
                  table={table}
                  hasMoved={age === 0 && slot.index < pointer}
                  column={columnsBetween(left, left + width - 15, row.length)[position] as Column}
                  top={top + 14 + way * rowHeight}
                  height={rowHeight - (rowHeight > 60 ? 16 : 4)}
                />
              )),
            )}
          </g>
        );
      })}
    </g>
  );
}

interface SlotProps {
  slot: CuckooSlot;
  table: CuckooTable;
  hasMoved: boolean;
  column: Column;
  top: number;
  height: number;
}

function Slot({
  slot: { index, tag, entries, candidate },
  table,
  hasMoved,
  column,
  top,
  height,
}: SlotProps): ReactElement {
  const { palette } = useScene();
  const [tone, isSought, isTall] = [layerTones[table.layer], tag === table.tag, height > 60];
  const { left, middle, width } = column;
  const style = { tone: tag ? tone : "muted", inverse: isSought, size: 12.5, fit: width - 6 } as const;
  const lines = [
    ...(isTall ? [width > 70 ? `slot ${index}` : `${index}`] : []),
    tag ? `…${tag.slice(2).slice(width > 70 ? -6 : -3)}` : hasMoved ? "moved" : width > 50 ? "empty" : "",
    ...(isTall ? [tag ? `${entries} of 8` : ""] : []),
  ];
  return (
    <g>
      <Pressable choice={candidate ? { structure: "slots" } : undefined} name={`Slot ${index}, a candidate`}>
        <rect
          x={left + 1.5}
          y={top}
          width={width - 3}
          height={height}
          rx={4}
          fill={isSought ? palette[tone].ink : tag ? palette[tone].wash : hasMoved ? palette.plain.wash : palette.card}
          stroke={candidate ? palette.plain.ink : palette.line}
          strokeWidth={candidate ? 2.2 : 1}
        />
      </Pressable>
      {[...lines.entries()].map(([line, text]) => (
        <Label
          key={line}
          at={[middle, top + height / 2 + (line - (lines.length - 1) / 2) * 24]}
          mono={text.startsWith("…")}
          {...style}
        >
          {text}
        </Label>
      ))}
    </g>
  );
}
