import type { ReactElement } from "react";
import type { Layer } from "../../engine/generated.ts";
import { activeLevel, currentEvent } from "../attempt.ts";
import { type AddressPart, type Column, splitAddress } from "../geometry.ts";
import type { ToneName } from "../palette.ts";
import { useScene } from "../scene.ts";
import { Label } from "./Label.tsx";

export const addressBarMiddle = 33;

interface Props {
  parts: AddressPart[];
  columns: Column[];
  tone: ToneName;
  /** Whose indices they are. */
  layer?: Layer;
  /** The level whose index this step uses, or null for the offset. */
  active: number | null | undefined;
}

/** An address cut into its indices and its offset, each above the column that uses it. */
export function AddressBar({ parts, columns, tone, layer = "guest", active }: Props): ReactElement {
  const { palette, say } = useScene();
  return (
    <g>
      {parts.map(({ level, bits, value, name }, position) => {
        const { left, middle, width } = columns[position] as Column;
        const own = level === null ? "plain" : tone;
        const lit = level === active;
        return (
          <g key={level}>
            <Label at={[middle, 8]} size={12.5} fit={width - 6}>
              {`${name ?? (level === null ? "offset" : `${say.levelName(layer, level)} index`)} · ${bits} bit${bits === 1 ? "" : "s"}`}
            </Label>
            <rect
              x={left + 3}
              y={addressBarMiddle - 14}
              width={width - 6}
              height={28}
              rx={6}
              fill={palette[own][lit ? "ink" : "wash"]}
            />
            <Label at={[middle, addressBarMiddle]} tone={own} inverse={lit} size={15} fit={width - 12} mono>
              {say.field(value, bits)}
            </Label>
          </g>
        );
      })}
    </g>
  );
}

/** The bar for the virtual address in focus, cut for these levels. */
export function FocusBar({ levels, columns }: { levels: number[]; columns: Column[] }): ReactElement {
  const { snapshot, lane } = useScene();
  return (
    <g>
      {(columns[0]?.left ?? 0) > 0 && (
        <Label at={[4, addressBarMiddle]} anchor="start" tone="guest" bold>
          gVA
        </Label>
      )}
      <AddressBar
        parts={splitAddress(snapshot.focus, lane.guest, levels)}
        columns={columns}
        tone="guest"
        active={activeLevel(currentEvent(snapshot))}
      />
    </g>
  );
}
