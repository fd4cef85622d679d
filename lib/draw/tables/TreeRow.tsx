import type { ReactElement } from "react";
import type { TableRef, TableRow } from "../../engine/generated.ts";
import { locationOf } from "../../engine/views.ts";
import { isPhysical } from "../../text/notation.ts";
import type { Rectangle } from "../motion.ts";
import { Label } from "../parts/Label.tsx";
import { Pressable } from "../parts/Pressable.tsx";
import { layerTones, sameEntry, useScene } from "../scene.ts";
import type { PlacedRow } from "./layout.ts";

/** Pressing an entry opens its bits, and pressing a fold lists its first entries. */
export function TreeRow({ placed, type }: { placed: PlacedRow; type: number }): ReactElement {
  const { palette, say, selected } = useScene();
  const { row, table, words, closed, indent, opacity } = placed;
  const [x, y, width, height] = placed.at;
  const [entry, verdict] = [{ ...table, input: row.input }, row.entry?.[0]];
  const [isLit, isCurrent] = [row.light !== "off", row.light === "current"];
  const tone = isLit && !(verdict && "address" in verdict) ? "muted" : placed.tone;
  const open = { open: locationOf(say.input(table.layer), row.input) };
  const choice = row.count === 1 ? { entry } : row.kind.is === "empty" ? undefined : open;
  const name = `${say.level(table.layer, table.level)} ${row.count === 1 ? "entry" : "entries"} ${words.index}: ${words.target} ${words.flags}`;
  const style = {
    size: type,
    tone: isLit ? tone : row.entry ? "plain" : "muted",
    inverse: isCurrent,
    mono: true,
  } as const;
  const middle = y + height / 2;
  return (
    <g opacity={opacity} data-state={isCurrent ? "current" : row.light === "passed" ? "past" : undefined}>
      <Pressable choice={choice} name={name} minor={!isLit}>
        <rect
          x={x}
          y={y}
          width={width}
          height={height}
          fill={isCurrent ? palette[tone].ink : isLit ? palette[tone].wash : palette.card}
          stroke={isLit ? palette[tone].ink : palette.line}
          strokeWidth={row.light === "passed" ? 1.8 : 1}
        />
      </Pressable>
      {sameEntry(selected, entry) && (
        <rect
          x={x + 1}
          y={y + 1}
          width={width - 2}
          height={height - 2}
          fill="none"
          stroke={palette.plain.ink}
          strokeWidth={2}
        />
      )}
      <Label at={[x + 6, middle]} anchor="start" {...style} tone={isLit ? tone : "muted"}>
        {words.index}
      </Label>
      <Label at={[x + 6 + indent, middle]} anchor="start" {...style}>
        {words.target}
      </Label>
      <Label at={[x + width - 6, middle]} anchor="end" {...style} tone={isLit ? tone : "muted"}>
        {words.flags}
      </Label>
      {closed && (
        <Pressable
          choice={open}
          name={`Open the table under ${say.level(table.layer, table.level)} entry ${words.index}`}
          minor
        >
          <rect x={x + width} y={y} width={24} height={height} fill="transparent" />
          <circle cx={x + width + 10} cy={middle} r={7} fill={palette.card} stroke={palette.outline} />
          <path d={`M${x + width + 6.5},${middle}h7m-3.5,-3.5v7`} stroke={palette.muted.ink} strokeWidth={1.4} />
        </Pressable>
      )}
    </g>
  );
}

interface PillProps {
  at: Rectangle;
  row: TableRow;
  table: TableRef;
  text: string;
  process: string | null;
  type: number;
  opacity?: number;
}

/** A virtual page is walked to. A physical one is a frame of the space above. */
export function PagePill({
  at: [x, y, width, height],
  row,
  table,
  text,
  process,
  type,
  opacity,
}: PillProps): ReactElement {
  const { palette, say } = useScene();
  const [location, [verdict, flags] = []] = [locationOf(say.input(table.layer), row.input), row.entry ?? []];
  const walk = { page: row.input, rights: flags?.rights ?? null, process };
  const choice = !verdict ? { open: location } : isPhysical(table.layer) ? { frame: location } : walk;
  const tone = row.light === "off" ? "muted" : verdict?.is === "switch" ? "guest" : layerTones[table.layer];
  return (
    <g opacity={opacity}>
      <Pressable choice={choice} name={`${"page" in choice ? "Walk to" : "Open"} ${text}`} minor={row.light === "off"}>
        <rect x={x} y={y} width={width} height={height} rx={6} fill={palette[tone === "muted" ? "plain" : tone].wash} />
      </Pressable>
      <Label at={[x + width / 2, y + height / 2]} size={type} fit={width - 4} tone={tone} bold>
        {text}
      </Label>
    </g>
  );
}
