import type { ReactElement } from "react";
import type { Protection } from "../../engine/generated.ts";
import type { Point } from "../geometry.ts";
import { useScene } from "../scene.ts";
import { Label, textWidth } from "./Label.tsx";

/** A padlock, shut or open, beside the word for whether the guest can write a table. */
export function ProtectionMark({ at: [x, y], protection }: { at: Point; protection: Protection }): ReactElement {
  const { palette } = useScene();
  const tone = protection === "writable" ? "muted" : "shadow";
  const left = x - (textWidth(protection, 12.5) + 12) / 2;
  const shackle = protection === "read-only" ? "M2,-1v-2.5a3,3 0 0 1 6,0v2.5" : "M2,-1v-5a3,3 0 0 1 6,0v1";
  return (
    <g>
      <g transform={`translate(${left},${y})`}>
        <rect y={-1.5} width={10} height={7.5} rx={1.5} fill={palette[tone].ink} />
        <path d={shackle} fill="none" stroke={palette[tone].ink} strokeWidth={1.5} />
      </g>
      <Label at={[left + 15, y]} anchor="start" tone={tone} size={12.5} bold={tone === "shadow"}>
        {protection}
      </Label>
    </g>
  );
}
