// The two walks of an emulated access: the guest's table in software, and the host's in hardware.

import type { ReactElement } from "react";
import { levelsOf, named, readOf, readsIn, skipperOf } from "../../draw/attempt.ts";
import type { Point } from "../../draw/geometry.ts";
import { Arrow } from "../../draw/parts/Arrow.tsx";
import { Box } from "../../draw/parts/Box.tsx";
import { Label } from "../../draw/parts/Label.tsx";
import { EntryNode } from "../../draw/parts/Node.tsx";
import { Pressable } from "../../draw/parts/Pressable.tsx";
import { Skipped } from "../../draw/parts/Skipped.tsx";
import { useScene } from "../../draw/scene.ts";
import { inside, middleOf, rows, spaces } from "./layout.ts";
import { type Progress, phaseOf } from "./progress.ts";

/** From the gVA to guest RAM. A signal starts it, or a miss in the software TLB. */
export function SlowRoute({ progress: { attempt, past } }: { progress: Progress }): ReactElement {
  const { snapshot, lane, say, asking } = useScene();
  const [soft, lookup, mmt] = [lane.scheme === "soft-mmu", named(attempt, "soft-lookup")[0], named(attempt, "mmt")[0]];
  const start = phaseOf(soft ? (lookup?.event.found ? undefined : lookup) : named(attempt, "signal")[0]);
  const levels = levelsOf(lane.guest, readsIn(attempt, "guest"), snapshot.paths.guest);
  const [x, y, top] = [middleOf(spaces.guest) - 22, rows.ramPage, 138];
  const pitch = (y - 12 - top) / levels.length;
  const found = named(past, "mmt")[0];
  const guestPhysical = found?.event.address ?? (asking ? null : snapshot.guestPhysical);
  const refused = named(past, "inject").length > 0 || named(past, "fault").some(({ event }) => event.layer === "guest");
  return (
    <g>
      <Arrow
        points={[
          [x, 96],
          [x, y - 12],
        ]}
        tone={start === "future" ? undefined : "guest"}
        dashed
      />
      <Box at={[x, 122]} width={84} tone={soft ? "plain" : "fault"} phase={start}>
        {soft ? "miss" : "SIGSEGV"}
      </Box>
      {levels.map((level, position) => {
        const at: Point = [x, top + (position + 0.45) * pitch];
        const read = readOf(attempt, "guest", level);
        return (
          <g key={level}>
            <EntryNode
              at={at}
              radius={Math.min(14, pitch * 0.38)}
              layer="guest"
              level={level}
              read={read}
              text={say.shortLevel("guest", level)}
              entry={snapshot.paths.guest.find(({ table }) => table.level === level)?.table}
            />
            <Label
              at={[x + 24, at[1]]}
              anchor="start"
              tone={phaseOf(read) === "future" ? "muted" : "guest"}
              size={12.5}
            >
              {position === 0 ? "guest table, in software" : ""}
            </Label>
          </g>
        );
      })}
      <Arrow
        points={[
          [spaces.guest.width, y],
          [inside.left + 6, y],
        ]}
        tone={found?.event.found ? "guest" : undefined}
        dashed
      />
      <Box
        at={[middleOf(spaces.guest), y]}
        width={spaces.guest.width}
        tone={refused ? "fault" : "guest"}
        phase={found || refused ? "past" : "future"}
        mono={!refused}
      >
        {refused ? "guest fault" : guestPhysical ? say.address("gPA", guestPhysical) : "gPA ?"}
      </Box>
      <Pressable choice={{ structure: "mmt" }} name="MMT, the memory mapping table">
        <Box at={[(spaces.guest.width + spaces.process.left) / 2, y]} width={52} tone="guest" phase={phaseOf(mmt)}>
          MMT
        </Box>
      </Pressable>
    </g>
  );
}

const [from, bend, to] = [inside.left + inside.width - 6, spaces.physical.left - 14, spaces.physical.left + 6];

/** From a page of the emulator's, at height `y`, to the frame. */
export function toFrame(y: number): Point[] {
  const arrival = rows.frame + 5 * Math.sign(y - rows.frame);
  return [
    [from, y],
    [bend, y],
    [bend, arrival],
    [to, arrival],
  ];
}

export function HostWalk({ y, progress: { attempt, translated } }: { y: number; progress: Progress }): ReactElement {
  const { snapshot } = useScene();
  const xOf = (position: number): number => from + 44 + position * 38;
  const levels = [4, 3, 2, 1];
  const skipper = skipperOf(attempt, 4);
  return (
    <g>
      <Arrow points={toFrame(y)} tone={translated ? "host" : undefined} />
      <Label at={[xOf(1.5), y - 32]} tone="host" size={12.5} bold>
        host MMU: L4 to L1
      </Label>
      {levels.map((level, position) => (
        <EntryNode
          key={level}
          at={[xOf(position), y]}
          radius={14}
          layer="host"
          level={level}
          read={readOf(attempt, "host", level)}
          state={skipperOf(attempt, level) && "skipped"}
          entry={snapshot.paths.host.find(({ table }) => table.level === level)?.table}
        />
      ))}
      {skipper && (
        <Skipped at={[xOf(1.5), y + (y < rows.frame ? 32 : -58)]} cache={skipper} roomy={skipper === "tlb"} />
      )}
    </g>
  );
}
