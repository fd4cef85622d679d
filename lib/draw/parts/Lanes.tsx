import type { ReactElement } from "react";
import { stepsOf } from "../attempt.ts";
import { type Column, columnsBetween } from "../geometry.ts";
import { canvas, useScene } from "../scene.ts";
import { type Party, type Turn, turnsOf } from "../turns.ts";
import { Arrow } from "./Arrow.tsx";
import { Box } from "./Box.tsx";
import { Label } from "./Label.tsx";
import { Pressable } from "./Pressable.tsx";

const height = 96;
const mostTurns = 8;

/** Who has the processor, turn by turn, during this action. */
export function Lanes({ top }: { top: number }): ReactElement {
  const { snapshot, lane, palette } = useScene();
  const players: Party[] = ["guest", "hardware", "hypervisor", ...(lane.depth > 1 ? (["outer"] as const) : [])];
  const [all, laneHeight] = [turnsOf(stepsOf(snapshot), players.at(-1)), height / players.length];
  const current = all.findIndex((turn) => turn.phase === "current");
  const start = Math.max(0, Math.min(current - mostTurns / 2, all.length - mostTurns));
  const turns = all.slice(start, start + mostTurns);
  const columns = columnsBetween(88, canvas.width - 4, Math.max(turns.length, 4));
  const middleOf = (party: Party): number => top + (players.indexOf(party) + 0.5) * laneHeight;
  return (
    <g>
      {players.map((party) => (
        <g key={party}>
          <rect
            x={0}
            y={middleOf(party) + 1 - laneHeight / 2}
            width={canvas.width}
            height={laneHeight - 2}
            rx={6}
            fill={palette.muted.wash}
          />
          <Label at={[8, middleOf(party)]} anchor="start" size={12.5}>
            {party === "hypervisor" && lane.depth > 1 ? "inner" : party}
          </Label>
        </g>
      ))}
      {turns.map((turn, position) => {
        const { left, width, middle } = columns[position] as Column;
        const [y, before] = [middleOf(turn.party), turns[position - 1]];
        const fromY = before ? middleOf(before.party) : y;
        return (
          <g key={turn.first}>
            {before && (
              <Arrow
                points={[
                  [left - 6, fromY],
                  [left, fromY],
                  [left, y],
                  [left + 6, y],
                ]}
                tone={turn.phase === "future" ? undefined : "muted"}
                headless
              />
            )}
            <TurnBox turn={turn} middle={middle} y={y} width={width - 12} />
          </g>
        );
      })}
    </g>
  );
}

function TurnBox({ turn, middle, y, width }: { turn: Turn; middle: number; y: number; width: number }): ReactElement {
  const { party, label, phase, alarming } = turn;
  const text = party === "hardware" && alarming ? `${label}: fault` : label;
  return (
    <Pressable choice={{ event: turn.first }} name={`${party}: ${text}`}>
      <Box
        at={[middle, y]}
        width={width}
        tone={alarming ? "fault" : party === "guest" ? "guest" : "plain"}
        phase={phase}
      >
        {text}
      </Box>
    </Pressable>
  );
}
