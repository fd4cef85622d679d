import type { ReactElement } from "react";
import { shortened } from "../../engine/quantities.ts";
import type { Point } from "../geometry.ts";
import type { ToneName } from "../palette.ts";
import { useScene } from "../scene.ts";

export const fonts = { text: "Inter, Arial, sans-serif", mono: "'JetBrains Mono', 'Courier New', monospace" };

/** Pictures never measure the DOM, so widths are estimated from an average letter. */
export function textWidth(text: string, size: number, mono = false): number {
  return text.length * size * (mono ? 0.6 : 0.55);
}

/** `text`, cut to what fits in `width`. */
export function clipped(text: string, width: number, size: number, mono = false): string {
  return shortened(text, Math.max(2, Math.floor(width / textWidth("m", size, mono))));
}

interface Props {
  /** The anchor, at the text's middle height. */
  at: Point;
  children: string;
  tone?: ToneName;
  /** For text on a filled shape. */
  inverse?: boolean;
  size?: number;
  /** The text shrinks to stay within this width. */
  fit?: number;
  anchor?: "start" | "middle" | "end";
  mono?: boolean;
  bold?: boolean;
}

export function Label({
  at: [x, y],
  children,
  tone = "muted",
  size = 13,
  anchor = "middle",
  ...style
}: Props): ReactElement {
  const { palette } = useScene();
  const fontSize = Math.min(size, (style.fit ?? Infinity) / textWidth(children, 1, style.mono));
  return (
    <text
      x={x}
      y={y + fontSize * 0.35}
      fill={style.inverse ? palette.card : palette[tone].ink}
      fontFamily={style.mono ? fonts.mono : fonts.text}
      fontSize={fontSize}
      fontWeight={style.mono ? 500 : style.bold ? 600 : 400}
      textAnchor={anchor}
    >
      {children}
    </text>
  );
}

interface PillProps {
  at: Point;
  children: string;
  tone: ToneName;
  mono?: boolean;
  size?: number;
}

export function Pill({ at: [x, y], children, tone, mono, size = 12.5 }: PillProps): ReactElement {
  const { palette } = useScene();
  const width = textWidth(children, size, mono) + 16;
  return (
    <g>
      <rect
        x={x - width / 2}
        y={y - 11}
        width={width}
        height={22}
        rx={11}
        fill={palette[tone].wash}
        stroke={palette[tone].ink}
      />
      <Label at={[x, y]} tone={tone} size={size} mono={mono} bold>
        {children}
      </Label>
    </g>
  );
}
