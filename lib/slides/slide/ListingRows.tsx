import type { ReactElement } from "react";
import { Label, textWidth } from "../../draw/parts/Label.tsx";
import { useScene } from "../../draw/scene.ts";
import type { Listing, Row } from "../../engine/generated.ts";
import { counted } from "../../engine/quantities.ts";
import { cellText, rowRemark } from "../../text/cells.ts";
import type { Area } from "./layout.ts";

const [titleHeight, leastRowHeight] = [48, 42];

/** A structure's rows around the one in use. Empty ones fill what room is left. */
export function ListingRows({ listing, area }: { listing: Listing; area: Area }): ReactElement {
  const { say, palette } = useScene();
  const most = Math.max(1, Math.floor((area.height - titleHeight) / leastRowHeight) - 1);
  const isFilled = ({ cells }: Row): boolean => cells.length >= listing.columns.length;
  const filled = listing.rows.filter(isFilled);
  const padding = listing.rows.filter((row) => !isFilled(row)).slice(0, Math.max(0, most - filled.length));
  const rows = listing.rows.filter((row) => isFilled(row) || padding.includes(row));
  const first = Math.max(0, Math.min(rows.length - most, rows.findIndex((row) => row.current) - (most >> 1)));
  const shown = rows.slice(first, first + most);
  const texts = [
    [...listing.columns, ""],
    ...shown.map((row) => [
      ...listing.columns.map((_, column) =>
        cellText(row.cells[column] ?? (column === row.cells.length ? "empty" : ""), say),
      ),
      rowRemark(row),
    ]),
  ];
  const ems = (texts[0] ?? []).map(
    (_, column) => Math.max(...texts.map((line) => textWidth(line[column] ?? "", 1, true))) + 1,
  );
  const em = (area.width - 24) / ems.reduce((sum, width) => sum + width);
  const height = Math.min(60, (area.height - titleHeight) / texts.length);
  const top = area.y + (area.height - titleHeight - height * texts.length) / 2;
  return (
    <g>
      <Label at={[area.x, top + 18]} anchor="start" size={28} fit={area.width} tone="plain" bold>
        {`${listing.title}: ${filled.length} of ${counted(listing.rows.length, "entry", "entries")} in use`}
      </Label>
      {[...texts.entries()].map(([line, cells]) => {
        const [row, y] = [shown[line - 1], top + titleHeight + line * height];
        const tone = row?.stale ? "fault" : row?.current ? "guest" : undefined;
        return (
          <g key={line}>
            {tone && <rect x={area.x} y={y} width={area.width} height={height} fill={palette[tone].wash} />}
            <path d={`M${area.x},${y + height}h${area.width}`} stroke={palette.line} />
            {[...cells.entries()].map(([column, text]) => (
              <Label
                key={column}
                at={[area.x + 12 + em * ems.slice(0, column).reduce((sum, width) => sum + width, 0), y + height / 2]}
                anchor="start"
                size={Math.min(24, em)}
                tone={tone ?? (row ? "plain" : "muted")}
                mono={row !== undefined}
              >
                {text}
              </Label>
            ))}
          </g>
        );
      })}
    </g>
  );
}
