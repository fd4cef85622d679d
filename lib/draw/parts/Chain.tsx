import type { ReactElement } from "react";
import { selectedRow } from "../attempt.ts";
import type { Link } from "../chain.ts";
import type { Column, Point } from "../geometry.ts";
import { formatOf, indexBits } from "../layers.ts";
import { layerTones, useScene } from "../scene.ts";
import { addressBarMiddle } from "./AddressBar.tsx";
import { Arrow, Traveller } from "./Arrow.tsx";
import { Label } from "./Label.tsx";
import { frameText } from "./MiniTable.tsx";
import { EntryNode } from "./Node.tsx";
import { Skipped } from "./Skipped.tsx";

interface Props {
  links: Link[];
  columns: Column[];
  y: number;
  /** Where the last entry's arrow ends, unless the caller draws it. */
  endX: number | undefined;
}

/** A path from left to right. Each arrow carries the frame that its entry names. */
export function Chain({ links, columns, y, endX }: Props): ReactElement {
  const { say, lane, asking } = useScene();
  const xOf = (position: number): number => (columns[position] as Column).middle;
  const arrowFrom = (position: number): [Point, Point] => [
    [xOf(position) + 20, y],
    [position + 1 < links.length ? xOf(position + 1) - 21 : (endX ?? 0), y],
  ];
  // Without room between the nodes, the values go above them.
  const cramped = (columns[0]?.width ?? 0) < 140;
  const skipped = links.filter((link) => link.skipper).length;
  const current = links.findIndex((link) => link.state === "current");
  const [moving, skipper] = [links[current], links[0]?.skipper];
  return (
    <g>
      {links.map(({ layer, level, view, read, state, revealed, leadsOn }, position) => {
        const [from, to] = arrowFrom(position);
        const drawn = endX !== undefined || position + 1 < links.length;
        const verdict =
          drawn && (revealed || !asking) && state !== "skipped" && view ? selectedRow(view)?.verdict : undefined;
        const tone = leadsOn && state !== "skipped" ? layerTones[layer] : undefined;
        return (
          <g key={level}>
            {drawn && <Arrow points={[from, to]} tone={tone} />}
            <Label
              at={[(from[0] + to[0]) / 2, y - (cramped ? 31 : 12)]}
              tone={tone}
              size={12}
              fit={cramped ? (columns[0]?.width ?? 0) - 8 : to[0] - from[0] - 12}
              mono
            >
              {verdict ? frameText(verdict, formatOf(layer, lane), say) : ""}
            </Label>
            <EntryNode
              at={[xOf(position), y]}
              radius={18}
              layer={layer}
              level={level}
              read={read}
              state={state}
              entry={view?.table}
              text={say.shortLevel(layer, level)}
            />
          </g>
        );
      })}
      {skipper && <Skipped at={[(xOf(0) + xOf(skipped - 1)) / 2, y + 34]} cache={skipper} roomy={skipped > 1} />}
      {moving?.view && (
        <g>
          {current > 0 && (
            <Traveller points={arrowFrom(current - 1)} tone={layerTones[moving.layer]}>
              {say.number(moving.view.table.address)}
            </Traveller>
          )}
          <Traveller
            points={[
              [xOf(current), addressBarMiddle],
              [xOf(current), y - 30],
            ]}
            tone="guest"
            flying
          >
            {say.field(moving.view.index, indexBits(formatOf(moving.layer, lane), moving.level))}
          </Traveller>
        </g>
      )}
    </g>
  );
}
