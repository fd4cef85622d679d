import type { ReactElement } from "react";
import type { Step } from "../../draw/attempt.ts";
import type { Point } from "../../draw/geometry.ts";
import { Arrow } from "../../draw/parts/Arrow.tsx";
import { Box } from "../../draw/parts/Box.tsx";
import { Label } from "../../draw/parts/Label.tsx";
import { EntryNode, Node } from "../../draw/parts/Node.tsx";
import { Pressable } from "../../draw/parts/Pressable.tsx";
import { canvas, useScene } from "../../draw/scene.ts";
import { gap, nodePitch, type Placed, shapesWidth } from "./flow.ts";

const [radius, leastPitch, mostPitch, mostScale] = [12.5, 54, 76, 1.4];

/** As many lines as fit between `top` and `bottom`, around the present step. */
export function Flow({ stations, top, bottom }: { stations: Placed[]; top: number; bottom: number }): ReactElement {
  const lines = (stations.at(-1)?.line ?? 0) + 1;
  const shown = Math.min(lines, Math.floor((bottom - top) / leastPitch));
  const current = stations.findLast(({ steps }) => steps[0]?.phase !== "future")?.line ?? 0;
  const first = Math.max(0, Math.min(current - shown + 2, lines - shown));
  const pitch = Math.min(mostPitch, (bottom - top) / shown);
  const yOf = (line: number): number => (top + bottom - shown * pitch) / 2 + (line - first + 0.5) * pitch - 9;
  // A short flow grows into the room that it has.
  const width = Math.max(...stations.map((station) => station.left + station.width)) + 4;
  const fitting = Math.min(mostScale, canvas.width / width, (bottom - top) / (shown * pitch));
  const scale = Math.max(1, Math.floor(fitting * 10) / 10);
  const [across, down] = [(canvas.width - width * scale) / 2, ((top + bottom) / 2) * (1 - scale)];
  return (
    <g transform={stations.length > 0 ? `translate(${across},${down}) scale(${scale})` : undefined}>
      {stations.map(
        (station, index) =>
          station.line >= first &&
          station.line < first + shown && (
            <StationPart
              key={station.steps[0]?.number}
              station={station}
              before={stations[index - 1]}
              y={yOf(station.line)}
            />
          ),
      )}
    </g>
  );
}

/** Its shapes may be narrower than its note. */
function edgesOf(station: Placed): [left: number, right: number] {
  const [{ left, width }, own] = [station, shapesWidth(station)];
  return [left + (width - own) / 2 + 2, left + (width + own) / 2 + 2];
}

function StationPart({ station, before, y }: { station: Placed; before?: Placed; y: number }): ReactElement {
  const { steps, name, note, tone, line } = station;
  const [[left, right], { phase, number }] = [edgesOf(station), steps[0] as Step];
  const [middle, isReached] = [(left + right) / 2, phase !== "future"];
  const from = before && (before.line === line ? edgesOf(before)[1] : station.left - gap);
  return (
    <g>
      {from !== undefined && (
        <Arrow
          points={[
            [from + 2, y],
            [left - 2, y],
          ]}
          tone={isReached ? "plain" : undefined}
        />
      )}
      {name ? (
        <Pressable choice={{ event: number }} name={name} minor>
          <Box at={[middle, y]} width={right - left} height={28} tone={tone} phase={phase}>
            {name}
          </Box>
        </Pressable>
      ) : (
        steps.map((step, index) => (
          <Reference key={step.number} step={step} at={[left + (index + 0.5) * nodePitch, y]} />
        ))
      )}
      {(isReached || !name) && (
        <Label at={[middle, y + 27]} size={12} tone={isReached ? tone : "muted"}>
          {note}
        </Label>
      )}
    </g>
  );
}

function Reference({ step, at }: { step: Step; at: Point }): ReactElement {
  const { say } = useScene();
  const { event, reference, phase, number } = step;
  if (event.kind === "entry-read") {
    const { layer, level } = event.table;
    return (
      <EntryNode
        at={at}
        radius={radius}
        layer={layer}
        level={level}
        read={{ ...step, event }}
        text={say.shortLevel(layer, level)}
      />
    );
  }
  return (
    <Pressable choice={{ event: number }} name={`Reference ${reference}: by the script`}>
      <Node at={at} radius={radius} shape="hexagon" tone="shadow" state={phase} text={String(reference)} />
    </Pressable>
  );
}
