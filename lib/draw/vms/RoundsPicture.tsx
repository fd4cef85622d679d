import type { ReactElement } from "react";
import type { MigrationView } from "../../engine/generated.ts";
import { counted, shortened } from "../../engine/quantities.ts";
import type { ToneName } from "../palette.ts";
import { Label, textWidth } from "../parts/Label.tsx";
import { canvas, isNarrow, useScene } from "../scene.ts";
import { cyclesText, roundName, verdictOn } from "./words.ts";

interface Row {
  name: string;
  pages: number;
  note: string;
  tone: ToneName;
  /** It has not been copied yet. */
  hollow?: boolean;
}

function rowsOf({ rounds, logging, dirty, dirtyTables }: MigrationView): Row[] {
  const copied = rounds.map(
    (round): Row => ({
      name: roundName(round),
      pages: round.pages,
      note: `${round.phase === "finish" ? "guest stopped for" : "copied in"} ${cyclesText(round.copyCycles)}`,
      tone: round.phase === "finish" ? "fault" : "host",
    }),
  );
  const note = dirtyTables > 0 ? `${counted(dirtyTables, "page table")} among them` : "for the next round";
  return logging ? [...copied, { name: "Dirty now", pages: dirty, note, tone: "host", hollow: true }] : copied;
}

/** A live migration: the guest's pages as they get dirty, and a bar for each round. */
export function RoundsPicture({ migration }: { migration: MigrationView }): ReactElement {
  const { size = canvas, palette } = useScene();
  const narrow = isNarrow(size);
  const perRow = narrow ? 32 : migration.marks.length > 256 ? 128 : 64;
  const marks = [...migration.marks].slice(0, 4 * perRow);
  const side = (size.width - 4) / perRow;
  const top = 62 + Math.ceil(marks.length / perRow) * side;
  const [all, most] = [rowsOf(migration), Math.floor((size.height - top - 52) / 24)];
  const rows = all.length > most ? [...all.slice(0, 1), ...all.slice(1 - most)] : all;
  const pitch = Math.min(62, (size.height - top - 52) / rows.length);
  const [left, widest] = [narrow ? 70 : 88, Math.max(1, ...rows.map(({ pages }) => pages))];
  const span = size.width - left - (narrow ? 90 : 320);
  const { text, isGood } = verdictOn(migration);
  const fills: Record<string, string> = { d: palette.host.ink, c: palette.guest.wash, "-": palette.card };
  return (
    <g>
      <Label at={[2, 11]} anchor="start" size={14} tone="guest" bold>
        {`Pages of ${shortened(migration.region ?? "the guest", 14)}`}
      </Label>
      <Label at={[size.width - 2, 11]} anchor="end" size={12.5}>
        {!migration.logging
          ? "on the new host"
          : narrow
            ? "dark: dirty"
            : `dark: written since it was copied, found by ${migration.byHardware ? "the hardware’s log" : "write protection"}`}
      </Label>
      {[...marks.entries()].map(([number, mark]) => (
        <rect
          key={number}
          x={2 + (number % perRow) * side}
          y={26 + Math.floor(number / perRow) * side}
          width={side - 1.5}
          height={side - 1.5}
          fill={fills[mark]}
          stroke={mark === "-" ? palette.line : palette.outline}
          strokeWidth={0.6}
        />
      ))}
      <Label at={[2, top - 14]} anchor="start" size={14} tone="host" bold>
        Pages copied
      </Label>
      {rows.map(({ name, pages, note, tone, hollow }, number) => {
        const [middle, width, count] = [
          top + (number + 0.5) * pitch,
          Math.max(2, (span * pages) / widest),
          counted(pages, "page"),
        ];
        return (
          <g key={name} data-round={name}>
            <Label at={[2, middle]} anchor="start" size={13} tone="plain">
              {name}
            </Label>
            <rect
              x={left}
              y={middle - pitch * 0.34}
              width={width}
              height={pitch * 0.68}
              fill={hollow ? palette.card : palette[tone].ink}
              stroke={palette[tone].ink}
              strokeDasharray={hollow ? "4 3" : undefined}
            />
            <Label at={[left + width + 8, middle]} anchor="start" size={13} tone={tone} bold>
              {count}
            </Label>
            <Label at={[left + width + 18 + textWidth(count, 13), middle]} anchor="start" size={12.5}>
              {narrow ? "" : note}
            </Label>
          </g>
        );
      })}
      {text.map((line, number) => (
        <Label
          key={line}
          at={[2, top + rows.length * pitch + 18 + number * 21]}
          anchor="start"
          size={narrow ? 12.5 : 14}
          tone={number > 0 ? "muted" : isGood ? "plain" : "fault"}
          bold={number === 0}
        >
          {line}
        </Label>
      ))}
    </g>
  );
}
