import type { ReactElement } from "react";
import type { Point } from "../geometry.ts";
import type { ToneName } from "../palette.ts";
import { useScene } from "../scene.ts";
import { Label } from "./Label.tsx";

interface Props {
  /** Its centre. */
  at: Point;
  width: number;
  height?: number;
  tone: ToneName;
  phase: "future" | "past" | "current";
  mono?: boolean;
  children: string;
}

/** A labelled stage of some sequence: still to come, done, or happening now. */
export function Box({ at: [x, y], width, height = 24, phase, mono, children, ...props }: Props): ReactElement {
  const { palette } = useScene();
  const tone = phase === "future" ? "muted" : props.tone;
  const fill = { future: palette.card, past: palette[tone].wash, current: palette[tone].ink }[phase];
  return (
    <g>
      <rect
        x={x - width / 2}
        y={y - height / 2}
        width={width}
        height={height}
        rx={5}
        fill={fill}
        stroke={phase === "future" ? palette.line : palette[tone].ink}
      />
      <Label
        at={[x, y]}
        tone={tone}
        inverse={phase === "current"}
        size={12.5}
        fit={width - (mono ? 10 : 4)}
        mono={mono}
        bold
      >
        {children}
      </Label>
    </g>
  );
}
