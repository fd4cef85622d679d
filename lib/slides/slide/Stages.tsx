import type { ReactElement } from "react";
import { Label } from "../../draw/parts/Label.tsx";
import type { Motion } from "../../draw/scene.ts";
import { canvas, useScene } from "../../draw/scene.ts";
import { StageContents } from "../../schemes/Stage.tsx";
import { notationFor, type Radix } from "../../text/notation.ts";
import type { LaneSnapshot } from "../slide-data.ts";
import { CounterTiles } from "./CounterTiles.tsx";
import { type Area, divided } from "./layout.ts";

function scaleIn({ width, height }: Area): number {
  return Math.min(width / canvas.width, height / canvas.height);
}

interface Props {
  shot: LaneSnapshot;
  area: Area;
  numbers: Radix;
  motion?: Motion;
}

export function FittedStage({ shot, area, numbers, motion }: Props): ReactElement {
  const scale = scaleIn(area);
  const [x, y] = [area.x + (area.width - canvas.width * scale) / 2, area.y + (area.height - canvas.height * scale) / 2];
  return (
    <g transform={`translate(${x},${y}) scale(${scale})`}>
      <StageContents {...useScene()} {...shot} data={shot.data} motion={motion} say={notationFor(shot.lane, numbers)} />
    </g>
  );
}

interface PairProps {
  shots: LaneSnapshot[];
  motions: (Motion | undefined)[];
  area: Area;
  numbers: Radix;
  counted: boolean;
}

const [titleHeight, tilesHeight, tilesWidth] = [44, 84, 210];

/** Side by side with counters beneath, or one above the other with counters beside: whichever is larger. */
export function StagePair({ shots, motions, area, numbers, counted }: PairProps): ReactElement {
  const across = area.width / 2 > Math.min(area.width - tilesWidth, area.height);
  return (
    <g>
      {[...divided(area, 2, across, 20).entries()].map(([side, half]) => {
        const [shot, below] = [
          shots[side] as LaneSnapshot,
          { ...half, y: half.y + titleHeight, height: half.height - titleHeight },
        ];
        const stage = across
          ? { ...below, height: below.height - tilesHeight - 8 }
          : { ...half, x: half.x + tilesWidth + 8, width: half.width - tilesWidth - 8 };
        const tiles = across
          ? { ...half, y: half.y + half.height - tilesHeight, height: tilesHeight }
          : { ...below, width: tilesWidth };
        return (
          <g key={side}>
            <Label at={[half.x, half.y + 18]} anchor="start" size={28} fit={tiles.width} tone="plain" bold>
              {shot.lane.label}
            </Label>
            <FittedStage shot={shot} motion={motions[side]} area={stage} numbers={numbers} />
            {counted && <CounterTiles area={tiles} shot={shot} brief />}
          </g>
        );
      })}
    </g>
  );
}
