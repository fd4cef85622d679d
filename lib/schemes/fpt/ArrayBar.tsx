import { range } from "d3-array";
import type { ReactElement } from "react";
import type { ToneName } from "../../draw/palette.ts";
import { Label } from "../../draw/parts/Label.tsx";
import { useScene } from "../../draw/scene.ts";

interface Props {
  left: number;
  width: number;
  /** The middle of the bar. */
  y: number;
  tone: ToneName;
  title: string;
  /** Where the entry in use lies, from 0 to 1. */
  share: number | undefined;
  note: string;
}

const stripes = 32;

/** A table far longer than a page, with a mark at the entry in use. */
export function ArrayBar({ left, width, y, tone, title, share, note }: Props): ReactElement {
  const { palette } = useScene();
  return (
    <g>
      <Label at={[left, y - 26]} anchor="start" tone={tone} fit={width} bold>
        {title}
      </Label>
      {range(stripes).map((stripe) => (
        <rect
          key={stripe}
          x={left + (stripe * width) / stripes}
          y={y - 12}
          width={width / stripes}
          height={24}
          fill={palette[tone].wash}
          stroke={palette.card}
        />
      ))}
      <rect x={left} y={y - 12} width={width} height={24} rx={3} fill="none" stroke={palette[tone].ink} />
      {share !== undefined && (
        <rect x={left + share * (width - 5)} y={y - 16} width={5} height={32} rx={2} fill={palette[tone].ink} />
      )}
      <Label at={[left, y + 28]} anchor="start" size={12.5} fit={width}>
        {note}
      </Label>
    </g>
  );
}
