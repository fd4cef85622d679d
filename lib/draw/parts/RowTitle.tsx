import type { ReactElement } from "react";
import type { ToneName } from "../palette.ts";
import { Label } from "./Label.tsx";

export function RowTitle({
  y,
  tone,
  name,
  note,
}: {
  y: number;
  tone: ToneName;
  name: string;
  note: string;
}): ReactElement {
  return (
    <g>
      <Label at={[4, y - 8]} anchor="start" tone={tone} bold>
        {name}
      </Label>
      <Label at={[4, y + 9]} anchor="start" size={12}>
        {note}
      </Label>
    </g>
  );
}
