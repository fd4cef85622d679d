import type { ReactElement } from "react";
import type { CoresView } from "../../engine/generated.ts";
import { counted } from "../../engine/quantities.ts";
import { pageNameText } from "../../text/memory.ts";
import { type Column, columnsBetween } from "../geometry.ts";
import { Arrow } from "../parts/Arrow.tsx";
import { Box } from "../parts/Box.tsx";
import { clipped, Label, textWidth } from "../parts/Label.tsx";
import { canvas, isNarrow, useScene } from "../scene.ts";
import { CoreCard, cardHeight } from "./CoreCard.tsx";
import { type SequenceRow, sequenceOf } from "./sequence.ts";

const [cardsTop, leastPitch] = [26, 20];

/** The cores side by side, and beneath each what it does in this operation, with time running down. */
export function CoresPicture({ data }: { data: CoresView }): ReactElement {
  const { size = canvas, snapshot, say, lane, palette, asking } = useScene();
  const margin = Math.max(0, (size.width - data.cores.length * 380) / 2);
  const columns = columnsBetween(margin, size.width - margin, data.cores.length);
  const columnOf = (core?: number): Column | undefined =>
    columns[data.cores.findIndex(({ number }) => number === core)];
  const [top, now] = [cardsTop + cardHeight + 8, snapshot.position.event];
  const all = sequenceOf(snapshot, data.origin).filter(({ core, first }) => columnOf(core) && !(asking && first > now));
  const current =
    all.findLast(({ first, last }) => [first, last].includes(now)) ?? all.findLast(({ first }) => first <= now);
  const most = Math.floor((size.height - top) / leastPitch);
  const start = Math.max(0, Math.min(all.length - most, (current ? all.indexOf(current) : 0) - most + 2));
  const rows = all.slice(start, start + most);
  const pitch = Math.min(40, (size.height - top) / Math.max(1, rows.length));
  const page = data.name ? pageNameText(data.name, say) : say.number(data.page);
  const hidden = lane.cores - data.cores.length;
  return (
    <g>
      <Label at={[margin + 4, 11]} anchor="start" size={isNarrow(size) ? 12.5 : 14} tone="guest" bold>
        {`In the page table: ${page} is ${data.rights?.slice(0, 3) ?? "not mapped"}`}
      </Label>
      <Label at={[size.width - margin - 4, 11]} anchor="end" size={12}>
        {hidden > 0 && !isNarrow(size) ? `and ${counted(hidden, "more core")}` : ""}
      </Label>
      {data.cores.map((core, index) => {
        const column = columns[index] as Column;
        return (
          <g key={core.number}>
            <path
              d={`M${column.middle},${cardsTop + cardHeight}V${size.height}`}
              stroke={palette.line}
              strokeWidth={2}
            />
            <CoreCard
              core={core}
              column={column}
              top={cardsTop}
              isWorking={core.number === (current?.core ?? data.origin)}
              page={data.page}
            />
          </g>
        );
      })}
      {rows.map((row, index) => (
        <Row
          key={row.first}
          row={row}
          y={top + (index + 0.5) * pitch}
          height={Math.min(26, pitch - 2)}
          phase={row === current ? "current" : row.first <= now ? "past" : "future"}
          from={columnOf(row.core) as Column}
          to={columnOf(row.to)}
        />
      ))}
    </g>
  );
}

interface RowProps {
  row: SequenceRow;
  y: number;
  height: number;
  phase: "future" | "past" | "current";
  from: Column;
  to?: Column;
}

function Row({ row: { text, repeats, tone, dashed, ...row }, y, height, phase, from, to }: RowProps): ReactElement {
  const label = `${text}${repeats > 1 ? ` × ${repeats}` : ""}${row.to !== undefined && !to ? ` to core ${row.to}` : ""}`;
  if (!to) {
    const width = Math.min(from.width - 6, Math.max(120, textWidth(label, 12.5) + 20));
    return (
      <Box at={[from.middle, y]} width={width} height={height} tone={tone} phase={phase}>
        {clipped(label, width - 4, 10.5)}
      </Box>
    );
  }
  const middle = from.middle + Math.sign(to.middle - from.middle) * (from.width / 2);
  return (
    <g data-arrow={text} data-state={phase}>
      <Arrow
        points={[
          [from.middle, y],
          [to.middle, y],
        ]}
        tone={phase === "future" ? undefined : tone}
        dashed={dashed}
      />
      <Box at={[middle, y]} width={52} height={height} tone={tone} phase={phase}>
        {label}
      </Box>
    </g>
  );
}
