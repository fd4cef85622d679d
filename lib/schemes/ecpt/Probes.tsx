import { cross, range } from "d3-array";
import type { ReactElement } from "react";
import { attemptOf, named, type Step, skipperOf } from "../../draw/attempt.ts";
import { type Column, columnsBetween, type Point } from "../../draw/geometry.ts";
import type { ToneName } from "../../draw/palette.ts";
import { Arrow } from "../../draw/parts/Arrow.tsx";
import { DataNode } from "../../draw/parts/DataNode.tsx";
import { Label } from "../../draw/parts/Label.tsx";
import { Node } from "../../draw/parts/Node.tsx";
import { Pressable } from "../../draw/parts/Pressable.tsx";
import { Skipped } from "../../draw/parts/Skipped.tsx";
import { canvas, useScene } from "../../draw/scene.ts";
import type { EventOf } from "../../engine/events.ts";
import { pageSizeText } from "../../engine/quantities.ts";

type Probing = Step<EventOf<"probes">>;

const [firstRowY, rowHeight, gridsRight] = [126, 45, canvas.width - 124];
const middleY = firstRowY + rowHeight;
const [levels, ways] = [[3, 2, 1], range(3)];

/** One block of three ways by three page sizes for each step, from left to right. */
export function Probes(): ReactElement {
  const { snapshot, lane } = useScene();
  const attempt = attemptOf(snapshot);
  const steps = named(attempt, "probes");
  const blocks: [title: string, ToneName, Probing | undefined][] = [
    ["1. Host: locate the slots", "host", steps.find(({ event }) => event.findsSlots)],
    [
      lane.host ? "2. Guest: find the page" : "Every slot that could map it",
      "guest",
      steps.find(({ event }) => event.layer === "guest"),
    ],
    ["3. Host: locate the data", "host", steps.find(({ event }) => event.layer === "host" && !event.findsSlots)],
  ];
  const shown = lane.host ? blocks : blocks.slice(1, 2);
  const columns = columnsBetween(50, gridsRight, shown.length);
  return (
    <g>
      {levels.map((level, row) => (
        <Label key={level} at={[4, firstRowY + row * rowHeight]} anchor="start" size={12.5}>
          {pageSizeText(lane.guest.pageSizes[level - 1] ?? 0)}
        </Label>
      ))}
      {shown.map(([title, tone, step], position) => (
        <Block key={title} title={title} tone={tone} step={step} column={columns[position] as Column} />
      ))}
      <DataNode at={[gridsRight + 62, middleY]} attempt={attempt} width={124} />
      {skipperOf(attempt, 0) && <Skipped at={[(50 + gridsRight) / 2, 254]} cache="tlb" roomy />}
    </g>
  );
}

function Block({
  title,
  tone,
  step,
  column,
}: {
  title: string;
  tone: ToneName;
  step: Probing | undefined;
  column: Column;
}): ReactElement {
  const { palette } = useScene();
  const cells = columnsBetween(column.left + 6, column.left + column.width - 30, ways.length);
  const [middle, right] = [(cells[1] as Column).middle, column.left + column.width];
  const isMade = step !== undefined && step.phase !== "future";
  const at = (level: number, way: number): Point => [
    (cells[way] as Column).middle,
    firstRowY + levels.indexOf(level) * rowHeight,
  ];
  const count = step?.event.probes.length;
  return (
    <g>
      <Pressable choice={step && { event: step.number }} name={title}>
        <rect
          x={column.left}
          y={84}
          width={column.width - 24}
          height={156}
          rx={8}
          fill={step?.phase === "current" ? palette[tone].wash : palette.card}
          stroke={isMade ? palette[tone].ink : palette.line}
          data-state={step?.phase === "current" ? "current" : undefined}
        />
      </Pressable>
      <Label at={[middle, 70]} tone={tone} bold>
        {title}
      </Label>
      {ways.map((way) => (
        <Label key={way} at={[at(1, way)[0], 96]} size={11.5}>{`way ${way}`}</Label>
      ))}
      {step?.event.findsSlots ? (
        <HostProbes step={step} at={at} />
      ) : (
        cross(levels, ways).map(([level, way]) => (
          <Probe
            key={`${level} ${way}`}
            at={at(level, way)}
            tone={tone}
            step={step}
            level={level}
            way={way}
            roomy={column.width > 400}
          />
        ))
      )}
      <Arrow
        points={[
          [right - 24, middleY],
          [right + (right === gridsRight ? 26 : 0), middleY],
        ]}
        tone={isMade && step.event.verdict.is === "page" ? tone : undefined}
      />
      <g data-state={step?.phase === "future" ? "future" : undefined}>
        <Label at={[middle, 254]} tone={isMade ? tone : "muted"} size={12.5}>
          {count === undefined ? "" : `${count} at once${step?.event.known ? ", after its cache" : ""}`}
        </Label>
      </g>
    </g>
  );
}

interface ProbeProps {
  at: Point;
  tone: ToneName;
  step: Probing | undefined;
  level: number;
  way: number;
  /** There is room for the slot's number. */
  roomy: boolean;
}

function Probe({ at, tone, step, level, way, roomy }: ProbeProps): ReactElement {
  const probes = step?.event.probes ?? [];
  const before = probes.findIndex((probe) => probe.level === level && probe.way === way);
  const probe = probes[before];
  const state = !step
    ? "idle"
    : !probe
      ? "skipped"
      : step.phase === "future"
        ? "future"
        : probe.found
          ? "current"
          : "past";
  return (
    <g pointerEvents="none">
      <Node
        at={at}
        radius={14}
        shape={tone === "host" ? "circle" : "square"}
        tone={tone}
        state={state}
        text={probe ? `${(step?.reference ?? 0) - probes.length + before + 1}` : ""}
        failed={probe?.found && step?.event.verdict.is !== "page"}
      />
      {roomy && probe && state !== "future" && (
        <Label
          at={[at[0] + 26, at[1]]}
          anchor="start"
          tone={probe.found ? tone : "muted"}
          size={12.5}
        >{`slot ${probe.index}`}</Label>
      )}
    </g>
  );
}

/** For each of the guest's candidates, the host's own three by three. */
function HostProbes({ step, at }: { step: Probing; at(level: number, way: number): Point }): ReactElement {
  const { snapshot, palette } = useScene();
  const guest = attemptOf(snapshot).flatMap(({ event }) =>
    event.kind === "ecpt" && event.step === "probes" && event.layer === "guest" ? event.probes : [],
  );
  const isMade = step.phase !== "future";
  return (
    <g pointerEvents="none">
      {step.event.probes.map(({ lookup, level, way, found }) => {
        const served = guest[lookup] ?? {
          level: 1 + Math.floor((step.event.lookups - 1 - lookup) / 3),
          way: lookup % 3,
        };
        const [x, y] = at(served.level, served.way);
        return (
          <circle
            key={`${lookup} ${level} ${way}`}
            cx={x + (way - 1) * 12}
            cy={y + (2 - level) * 12}
            r={4.5}
            fill={isMade && found ? palette.host.ink : palette.card}
            stroke={isMade ? palette.host.ink : palette.outline}
            strokeWidth={1.3}
          />
        );
      })}
    </g>
  );
}
