import { sum } from "d3-array";
import type { ReactElement } from "react";
import { referencesIn } from "../../engine/events.ts";
import type { HashedSlot, HashedWay, TreeView } from "../../engine/generated.ts";
import { countText, pageSizeText } from "../../engine/quantities.ts";
import { pageNameText } from "../../text/memory.ts";
import type { Notation } from "../../text/notation.ts";
import { currentEvent } from "../attempt.ts";
import type { Column, Point } from "../geometry.ts";
import { columnsBetween } from "../geometry.ts";
import { Label } from "../parts/Label.tsx";
import { ListRow } from "../parts/ListRow.tsx";
import { Pressable } from "../parts/Pressable.tsx";
import { layerTones, useScene } from "../scene.ts";
import type { TreeProps } from "./RadixTree.tsx";
import { indicesText } from "./words.ts";

type SlotRow = HashedSlot | { first: number; count: number; isEmpty: boolean };

/** The listed slots of a way, with the stretches between them. */
export function slotRows({ slots, length }: HashedWay): SlotRow[] {
  let next = 0;
  const rows = slots.flatMap((slot): SlotRow[] => {
    const gap = { first: next, count: slot.index - next, isEmpty: slot.followsEmpty };
    next = slot.index + 1;
    return gap.count > 0 ? [gap, slot] : [slot];
  });
  return next < length ? [...rows, { first: next, count: length - next, isEmpty: false }] : rows;
}

export function slotText({ start, entries }: HashedSlot, { names }: TreeView, say: Notation): string {
  const name = names.find(([address]) => address === start)?.[1];
  return start ? `${name ? pageNameText(name, say, 8) : say.number(start)} × ${entries}` : "empty";
}

/** Hash tables in place of a tree: for each page size, its ways side by side. */
export function HashedTables({ tree, area: [left, top, width, height] }: TreeProps): ReactElement {
  const { say, palette, snapshot } = useScene();
  const { layer } = tree.choice;
  const [tone, share] = [layerTones[layer], height / tree.hashed.length];
  const isProbing = referencesIn(currentEvent(snapshot)) > 0;
  return (
    <g>
      {tree.hashed.map(({ size, used, ways }, order) => {
        const [y, columns] = [top + order * share + 46, columnsBetween(left - 8, left + width + 8, ways.length)];
        const pitch = Math.min(28, (share - 48) / Math.max(...ways.map((way) => slotRows(way).length)));
        return (
          <g key={size}>
            <Label at={[left, y - 34]} anchor="start" tone="plain">
              {`Pages of ${pageSizeText(size)} fill ${countText(used)} of ${countText(sum(ways, ({ length }) => length))} slots. The address can be in one slot of each way.`}
            </Label>
            {ways.map((way, place) => {
              const column = columns[place] as Column;
              const [x, own] = [column.left + 8, column.width - 16];
              return (
                <g key={way.address}>
                  <Label at={[x, y - 10]} anchor="start" size={12.5} tone={tone} mono>
                    {`${place > 2 ? "new " : ""}way ${way.number}`}
                  </Label>
                  {slotRows(way).map((row, line) => {
                    const at: Point = [x, y + (line + 0.5) * pitch];
                    if ("first" in row)
                      return (
                        <ListRow
                          key={row.first}
                          at={at}
                          width={own}
                          height={pitch}
                          cells={[indicesText(row.first, row.count), row.isEmpty ? "empty" : "…"]}
                        />
                      );
                    const text = ways.length > 3 && row.start ? `× ${row.entries}` : slotText(row, tree, say);
                    return (
                      <g key={row.index} data-state={row.matches && isProbing ? "current" : undefined}>
                        <Pressable
                          choice={row.entry ? { entry: row.entry } : undefined}
                          name={`Way ${way.number}, slot ${row.index}: ${text}`}
                        >
                          <rect x={x} y={y + line * pitch} width={own} height={pitch} fill={palette.card} />
                        </Pressable>
                        <ListRow
                          at={at}
                          width={own}
                          height={pitch}
                          cells={[String(row.index), text]}
                          tone={row.probed ? tone : undefined}
                          current={row.matches}
                        />
                      </g>
                    );
                  })}
                </g>
              );
            })}
          </g>
        );
      })}
    </g>
  );
}
