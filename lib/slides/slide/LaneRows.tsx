import type { ReactElement } from "react";
import { Label, textWidth } from "../../draw/parts/Label.tsx";
import { outline } from "../../draw/parts/Node.tsx";
import { useScene } from "../../draw/scene.ts";
import type { Counters } from "../../engine/generated.ts";
import { compactText } from "../../engine/quantities.ts";
import { type Mark, marksOf, markText } from "../../schemes/marks.ts";
import type { LaneSnapshot } from "../slide-data.ts";
import type { Area } from "./layout.ts";

const headerHeight = 56;

/** Every lane as a row: what it did in this operation, and its counts so far. */
export function LaneRows({
  shots,
  area,
  counted,
}: {
  shots: LaneSnapshot[];
  area: Area;
  counted: boolean;
}): ReactElement {
  const { palette } = useScene();
  const trips = shots.some(({ lane }) => lane.emulated) ? "exits, signals" : "exits";
  const figures: [string, (counters: Counters) => number][] = [
    ["references", ({ references }) => references],
    [trips, ({ vmExits, signals }) => vmExits + signals],
    ["cycles", ({ cycles }) => cycles],
  ];
  const height = Math.min(130, (area.height - headerHeight) / shots.length);
  const [top, size] = [area.y + (area.height - headerHeight - height * shots.length) / 2, Math.min(28, height * 0.6)];
  const [nameWidth, figureWidth, right] = [area.width * 0.17, counted ? area.width * 0.115 : 0, area.x + area.width];
  const marks = { x: area.x + nameWidth + 12, width: area.width - nameWidth - 3 * figureWidth - 20, height };
  const shown = (counted ? figures : []).map(([name, of], column) => ({
    name,
    of,
    x: right - (2 - column) * figureWidth,
  }));
  return (
    <g>
      <Label at={[marks.x, top + 38]} anchor="start" size={18} fit={marks.width}>
        this operation, with one shape for each reference
      </Label>
      <Label at={[right, top + 12]} anchor="end" size={18}>
        {counted ? "so far" : ""}
      </Label>
      {shown.map(({ name, x }) => (
        <Label key={name} at={[x, top + 38]} anchor="end" size={18} fit={figureWidth - 4} bold>
          {name}
        </Label>
      ))}
      {shots.map(({ lane, snapshot }, row) => {
        const y = top + headerHeight + (row + 0.5) * height;
        return (
          <g key={lane.label}>
            <path d={`M${area.x},${y - height / 2}H${right}`} stroke={palette.line} />
            <Label at={[area.x, y]} anchor="start" size={size} fit={nameWidth} tone="plain" bold>
              {lane.label}
            </Label>
            <MarkLines marks={marksOf(snapshot, lane)} area={{ ...marks, y }} />
            {shown.map(({ name, of, x }) => (
              <Label key={name} at={[x, y]} anchor="end" size={size} fit={(figureWidth - 10) / 1.1} tone="plain">
                {compactText(of(snapshot.counters), 1e5)}
              </Label>
            ))}
          </g>
        );
      })}
    </g>
  );
}

/** `area.y` is the middle. */
function MarkLines({ marks, area }: { marks: Mark[]; area: Area }): ReactElement {
  const { palette } = useScene();
  const pitch = Math.min(30, area.width / 24.5, area.height * 0.8);
  const [size, lines] = [pitch * 0.68, Math.max(1, Math.floor((area.height - 4) / (pitch + 4)))];
  let [line, used] = [0, 0];
  const placed = marks.map((mark) => {
    const width = mark.shape ? pitch : textWidth(markText(mark), size) + 16;
    if (used + width > area.width) [line, used] = [line + 1, 0];
    used += width;
    return { mark, line, width, x: area.x + used - width / 2 };
  });
  const isCut = line >= lines;
  const shown = placed.filter(
    (at) => !isCut || at.line < lines - 1 || (at.line < lines && at.x + at.width / 2 < area.x + area.width - 5 * size),
  );
  const yOf = (number: number): number => area.y + (number - Math.min(line, lines - 1) / 2) * (pitch + 4);
  return (
    <g>
      {shown.map(({ mark, line, width, x }) => {
        const { ink, wash } = palette[mark.tone];
        return (
          <g key={mark.number} transform={`translate(${x},${yOf(line)})`}>
            {mark.shape ? (
              <path d={outline(mark.shape, pitch * 0.37)} fill={wash} stroke={ink} strokeWidth={2} />
            ) : (
              <>
                <rect x={2 - width / 2} y={-pitch / 2} width={width - 4} height={pitch} rx={6} fill={wash} />
                <Label at={[0, 0]} size={size} tone={mark.tone} bold>
                  {markText(mark)}
                </Label>
              </>
            )}
          </g>
        );
      })}
      <Label
        at={[area.x + (isCut ? area.width : 0), yOf(Math.min(line, lines - 1))]}
        anchor={isCut ? "end" : "start"}
        size={size}
      >
        {isCut ? `${marks.length - shown.length} more` : marks.length === 0 ? "no reference and no exit" : ""}
      </Label>
    </g>
  );
}
