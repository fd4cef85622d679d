// A walk on a phone, under any scheme: a row for each table that a virtual address indexes, with its host walk before it.

import type { ReactElement } from "react";
import type { Step } from "../draw/attempt.ts";
import {
  activeLevel,
  attemptOf,
  currentEvent,
  isSoftwareStep,
  levelsOf,
  named,
  reached,
  readsIn,
} from "../draw/attempt.ts";
import type { Column, Point } from "../draw/geometry.ts";
import { columnsBetween, splitAddress } from "../draw/geometry.ts";
import { formatOf } from "../draw/layers.ts";
import type { ToneName } from "../draw/palette.ts";
import { Arrow } from "../draw/parts/Arrow.tsx";
import { Box } from "../draw/parts/Box.tsx";
import { clipped, Label } from "../draw/parts/Label.tsx";
import { frameText, MiniTable } from "../draw/parts/MiniTable.tsx";
import { EntryNode, Node } from "../draw/parts/Node.tsx";
import type { Scene } from "../draw/scene.ts";
import { canvas, layerTones, useScene } from "../draw/scene.ts";
import { referencesIn } from "../engine/events.ts";
import { endingOf } from "../text/hardware.ts";
import { tableText } from "../text/memory.ts";
import { isPhysical } from "../text/notation.ts";
import { cacheNames } from "../text/terms.ts";
import { markFor } from "./marks.ts";

interface Line {
  label: string;
  tone: ToneName;
  steps: Step[];
  /** It is a row of references, and no remark. */
  hasNodes: boolean;
}

const [top, left, pitch] = [58, 70, 38];

function linesOf(steps: Step[], { lane, say }: Scene): Line[] {
  const lines: Line[] = [];
  for (const step of steps) {
    const [{ event }, mark] = [step, markFor(step.event, lane)];
    const last = lines.at(-1);
    if (event.kind === "entry-read") {
      const { layer, level } = event.table;
      const sought = isPhysical(layer) ? event.serves : level;
      const label =
        sought === null
          ? say.emulated
            ? "host"
            : "data"
          : `${say.virtualized ? `${say.layer(isPhysical(layer) ? "guest" : layer)} ` : ""}${say.shortLevel("guest", sought)}`;
      if (last?.label === label) last.steps.push(step);
      else lines.push({ label, tone: layerTones[isPhysical(layer) ? "guest" : layer], steps: [step], hasNodes: true });
    } else if (mark?.shape && last?.hasNodes) last.steps.push(step);
    else if (
      mark &&
      (step.phase !== "future" || referencesIn(event) > 0) &&
      (!mark.isWrite || step.phase === "current")
    )
      lines.push({ label: mark.text, tone: mark.tone, steps: [step], hasNodes: mark.shape !== undefined });
    else if (event.kind === "cache-hit" && step.phase !== "future")
      lines.push({ label: `${cacheNames[event.cache]} hit`, tone: "plain", steps: [step], hasNodes: false });
  }
  return lines;
}

export function NarrowWalk(): ReactElement {
  const scene = useScene();
  const { snapshot, lane, say, size = canvas } = scene;
  const attempt = attemptOf(snapshot);
  const levels = levelsOf(lane.guest, readsIn(attempt, "guest"), snapshot.paths.guest);
  const parts = splitAddress(snapshot.focus, lane.guest, levels);
  const columns = columnsBetween(0, size.width, parts.length);
  const active = activeLevel(currentEvent(snapshot));
  return (
    <g>
      {parts.map(({ level, bits, value }, index) => {
        const { middle, width } = columns[index] as Column;
        const text = say.field(value, bits);
        return (
          <g key={level}>
            <Label at={[middle, 7]} size={11.5}>
              {level === null ? "offset" : say.shortLevel("guest", level)}
            </Label>
            <Box
              at={[middle, 28]}
              width={width - 4}
              tone={level === null ? "plain" : "guest"}
              phase={level === active ? "current" : "past"}
              mono
            >
              {clipped(text.length > 7 ? `0x${value.toString(16)}` : text, width - 14, 11.5, true)}
            </Box>
          </g>
        );
      })}
      {isSoftwareStep(snapshot) ? <EditedTable /> : <Lines lines={linesOf(attempt, scene)} attempt={attempt} />}
    </g>
  );
}

function Lines({ lines, attempt }: { lines: Line[]; attempt: Step[] }): ReactElement {
  const { size = canvas, say } = useScene();
  const room = Math.max(2, Math.floor((size.height - top - 26) / 30));
  const current = lines.findLastIndex(({ steps }) => steps[0]?.phase !== "future");
  const first = Math.max(0, Math.min(current - room + 2, lines.length - room));
  const shown = lines.slice(first, first + room);
  const spacing = Math.min(pitch + 6, (size.height - top - 18) / Math.max(1, shown.length));
  const outcome = named(reached(attempt), "done")[0]?.event.outcome;
  return (
    <g>
      {shown.map((line, index) => (
        <WalkLine
          key={line.steps[0]?.number}
          line={line}
          y={top + index * spacing + 8}
          radius={Math.min(14, spacing / 2 - 2)}
        />
      ))}
      {outcome && (
        <Box
          at={[size.width / 2, Math.min(size.height - 13, top + shown.length * spacing + 8)]}
          width={size.width - 4}
          tone={"fault" in outcome ? "fault" : "plain"}
          phase="current"
          mono
        >
          {endingOf(outcome, say)}
        </Box>
      )}
    </g>
  );
}

function WalkLine({
  line: { label, tone, steps, hasNodes },
  y,
  radius,
}: {
  line: Line;
  y: number;
  radius: number;
}): ReactElement {
  const { size = canvas, say, lane } = useScene();
  const [first, last] = [steps[0] as Step, named(reached(steps), "entry-read").at(-1)?.event];
  if (!hasNodes)
    return (
      <g data-state={first.phase}>
        <Box at={[size.width / 2, y]} width={size.width - 2 * left} tone={tone} phase={first.phase}>
          {label}
        </Box>
      </g>
    );
  const spacing = Math.min(pitch, (size.width - left - 80) / steps.length);
  const xOf = (index: number): number => left + 16 + index * spacing;
  return (
    <g>
      <Label at={[2, y]} anchor="start" tone={tone} size={12} bold>
        {label}
      </Label>
      <Arrow
        points={[
          [xOf(0), y],
          [xOf(steps.length - 1), y],
        ]}
        headless
      />
      {steps.map((step, index) => {
        const [{ event, phase, reference, number }, mark] = [step, markFor(step.event, lane)];
        const at: Point = [xOf(index), y];
        return event.kind === "entry-read" ? (
          <EntryNode
            key={number}
            at={at}
            radius={radius}
            layer={event.table.layer}
            level={event.table.level}
            read={{ ...step, event }}
            text={say.shortLevel(event.table.layer, event.table.level)}
          />
        ) : (
          <Node
            key={number}
            at={at}
            radius={radius - 1}
            shape={mark?.shape ?? "circle"}
            tone={mark?.tone ?? "plain"}
            state={phase}
            text={String(reference ?? "")}
          />
        );
      })}
      <Label at={[size.width - 2, y]} anchor="end" size={11.5} mono>
        {last
          ? clipped(
              frameText(last.verdict, formatOf(last.table.layer, lane), say),
              size.width - xOf(steps.length - 1) - radius - 6,
              11.5,
              true,
            )
          : ""}
      </Label>
    </g>
  );
}

/** The table that software edits, or else the last on the path. */
function EditedTable(): ReactElement | null {
  const { snapshot, lane, say, size = canvas } = useScene();
  const view = snapshot.table ?? snapshot.paths.guest.at(-1);
  if (!view) return null;
  const { layer, level, space, address } = view.table;
  return (
    <g>
      <Label at={[size.width / 2, top + 6]} tone={layerTones[layer]} size={12.5} bold>
        {`${tableText(layer, level, say)} at ${say.address(space, address)}`}
      </Label>
      <MiniTable
        at={[size.width / 2 - 120, top + 22]}
        width={240}
        format={formatOf(layer, lane)}
        view={view}
        tone={layerTones[layer]}
        current={view === snapshot.table}
      />
    </g>
  );
}
