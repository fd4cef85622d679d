import type { ReactElement } from "react";
import type { CoreView } from "../../engine/generated.ts";
import type { JsonObject } from "../../engine/json.ts";
import type { Column } from "../geometry.ts";
import { clipped, Label } from "../parts/Label.tsx";
import { Pressable } from "../parts/Pressable.tsx";
import { useScene } from "../scene.ts";
import { coreTask, entryName } from "./sequence.ts";

export const cardHeight = 152;
const [tlbTop, rowHeight] = [66, 20];

interface Props {
  core: CoreView;
  column: Column;
  top: number;
  isWorking: boolean;
  /** What pressing it makes the core write to. */
  page: string;
}

/** One core: what it runs, its root registers, and the set of its TLB that the page in focus belongs to. */
export function CoreCard({ core, column, top, isWorking, page }: Props): ReactElement {
  const { palette, say, lane, snapshot } = useScene();
  const [x, width] = [column.left + 4, column.width - 8];
  const [isIdle, isTight] = [core.process === null, width < 150];
  const operation: JsonObject | null = isIdle
    ? snapshot.runningAfter === null
      ? null
      : { op: "switch", process: snapshot.runningAfter, core: core.number }
    : { op: "write", address: page, core: core.number };
  const slots = core.tlb?.slots ?? [];
  return (
    <g data-core={core.number} data-state={isWorking ? "current" : undefined}>
      <Pressable
        choice={operation ? { operation } : undefined}
        name={`${isIdle ? "Run the process" : "Write to this page"} on core ${core.number}`}
      >
        <rect
          x={x}
          y={top}
          width={width}
          height={cardHeight}
          rx={7}
          fill={isIdle ? palette.muted.wash : palette.card}
          stroke={isWorking ? palette.plain.ink : palette.outline}
          strokeWidth={isWorking ? 2.2 : 1}
        />
      </Pressable>
      <g pointerEvents="none">
        <Label at={[x + 8, top + 15]} anchor="start" size={isTight ? 12 : 14} tone="plain" bold>
          {`Core ${core.number}`}
        </Label>
        <Label
          at={isTight ? [x + 8, top + 34] : [x + width - 8, top + 15]}
          anchor={isTight ? "start" : "end"}
          size={12.5}
          tone={isIdle ? "muted" : "guest"}
          bold
        >
          {clipped(coreTask(core, lane.vms > 1), isTight ? width - 10 : width - 66, 12.5)}
        </Label>
        {(isIdle || isTight ? [] : core.roots).map(([name, value], row) => (
          <g key={name}>
            <Label at={[x + 8, top + 36 + row * 17]} anchor="start" size={11.5}>
              {clipped(name, 56, 11.5)}
            </Label>
            <Label
              at={[x + width - 8, top + 36 + row * 17]}
              anchor="end"
              size={11.5}
              tone={row > 0 ? "host" : "guest"}
              mono
            >
              {say.number(value)}
            </Label>
          </g>
        ))}
        <Label at={[x + 8, top + 53]} anchor="start" size={11.5}>
          {isIdle || (core.roots.length > 1 && !isTight) ? "" : `ASID ${core.asid}`}
        </Label>
        {slots.map(({ way, entry }, row) => {
          const y = top + tlbTop + row * rowHeight;
          const tone = entry?.stale ? "fault" : "guest";
          const note = entry ? `${entry.rights.slice(0, 3)}${entry.stale && !isTight ? " stale" : ""}` : "";
          return (
            <g key={way} data-stale={entry?.stale || undefined}>
              <rect
                x={x + 6}
                y={y}
                width={width - 12}
                height={rowHeight}
                fill={entry ? palette[tone].wash : "none"}
                stroke={palette.line}
              />
              <Label
                at={[x + 11, y + rowHeight / 2]}
                anchor="start"
                size={11}
                tone={entry ? "plain" : "muted"}
                mono={Boolean(entry)}
              >
                {entry
                  ? clipped(entryName(entry, core, say), width - 24 - note.length * 6.4, 11, true)
                  : row === 0 && slots.every((slot) => !slot.entry)
                    ? "TLB: empty"
                    : ""}
              </Label>
              <Label at={[x + width - 10, y + rowHeight / 2]} anchor="end" size={11} tone={tone} bold>
                {note}
              </Label>
            </g>
          );
        })}
      </g>
    </g>
  );
}
