import type { ReactElement } from "react";
import type { Protection } from "../../engine/generated.ts";
import type { Point } from "../geometry.ts";
import type { ToneName } from "../palette.ts";
import { useScene } from "../scene.ts";
import { Label, textWidth } from "./Label.tsx";

interface Props {
  at: Point;
  protection: Protection;
}

/** A padlock beside the word for whether the guest can write a table. */
export function ProtectionMark({ at: [x, y], protection }: Props): ReactElement {
  const left = x - (textWidth(protection, 12.5) + 12) / 2;
  return (
    <g>
      <Padlock at={[left, y]} protection={protection} />
      <Label at={[left + 15, y]} anchor="start" tone={toneFor(protection)} size={12.5} bold={protection !== "writable"}>
        {protection}
      </Label>
    </g>
  );
}

/** It is shut only while every write traps. */
export function Padlock({ at: [x, y], protection }: Props): ReactElement {
  const { ink } = useScene().palette[toneFor(protection)];
  const shackle = protection === "read-only" ? "M2,-1v-2.5a3,3 0 0 1 6,0v2.5" : "M2,-1v-5a3,3 0 0 1 6,0v1";
  return (
    <g transform={`translate(${x},${y})`}>
      <rect y={-1.5} width={10} height={7.5} rx={1.5} fill={ink} />
      <path d={shackle} fill="none" stroke={ink} strokeWidth={1.5} />
    </g>
  );
}

function toneFor(protection: Protection): ToneName {
  return protection === "writable" ? "muted" : "shadow";
}
