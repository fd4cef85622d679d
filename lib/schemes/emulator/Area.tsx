import type { ReactElement } from "react";
import type { ToneName } from "../../draw/palette.ts";
import { Label } from "../../draw/parts/Label.tsx";
import { useScene } from "../../draw/scene.ts";
import { inside } from "./layout.ts";

interface Props {
  top: number;
  height: number;
  tone: ToneName;
  title: string;
  note?: string;
  /** This step acts on it. */
  marked?: boolean;
  /** Sentences for under the title, which are left out if they do not fit. */
  lines?: string[];
}

/** A named range of the emulator's addresses. */
export function Area({ top, height, tone, title, note = "", marked, lines = [] }: Props): ReactElement {
  const { palette } = useScene();
  const y = top + Math.min(14, height / 2);
  return (
    <g>
      <rect
        x={inside.left}
        y={top}
        width={inside.width}
        height={height}
        rx={4}
        fill={palette[tone].wash}
        stroke={marked ? palette[tone].ink : "none"}
        strokeWidth={2}
      />
      <Label at={[inside.left + 8, y]} anchor="start" tone={tone} size={12.5} bold>
        {title}
      </Label>
      <Label at={[inside.left + inside.width - 8, y]} anchor="end" tone={tone} size={12}>
        {note}
      </Label>
      {height > 50 + 17 * lines.length &&
        lines.map((line, above) => (
          <Label
            key={line}
            at={[inside.left + 8, top + height - 15 - 17 * (lines.length - 1 - above)]}
            anchor="start"
            size={12.5}
          >
            {line}
          </Label>
        ))}
    </g>
  );
}
