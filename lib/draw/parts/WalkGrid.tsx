import type { ReactElement } from "react";
import { isPhysical } from "../../text/notation.ts";
import { named, reached, type Step } from "../attempt.ts";
import type { Point } from "../geometry.ts";
import type { Cell, Grid, GridColumn } from "../grid.ts";
import { guestPhysicalAhead } from "../grid.ts";
import { formatOf, indexBits } from "../layers.ts";
import { layerTones, useScene } from "../scene.ts";
import { addressBarMiddle } from "./AddressBar.tsx";
import { Arrow, Traveller } from "./Arrow.tsx";
import { DataNode } from "./DataNode.tsx";
import { Label } from "./Label.tsx";
import { EntryNode } from "./Node.tsx";
import { Skipped } from "./Skipped.tsx";

interface Props {
  grid: Grid;
  attempt: Step[];
  /** Where the columns' guest-physical addresses are written. */
  headingY: number;
}

/** The numbered references of a two-dimensional walk. */
export function WalkGrid({ grid, attempt, headingY }: Props): ReactElement {
  const cells = grid.columns.flatMap((column) => column.cells);
  const current = cells.find((cell) => cell.read?.phase === "current");
  const translated = named(reached(attempt), "tlb-fill").length > 0;
  return (
    <g>
      {cells.map(({ at, arrival, read, level }) => {
        const travelled = arrival?.from.read && (read ? read.phase !== "future" : level === 0 && translated);
        return (
          arrival && (
            <Arrow
              key={`${at}`}
              points={arrival.points}
              tone={travelled ? layerTones[arrival.from.layer] : undefined}
            />
          )
        );
      })}
      {grid.columns.map((column) => (
        <GridColumnParts key={column.level} column={column} grid={grid} attempt={attempt} headingY={headingY} />
      ))}
      {grid.skips.map(({ cache, at, wide }) => (
        <Skipped key={`${at}`} at={at} cache={cache} roomy={wide} />
      ))}
      {current && <Travellers cell={current} headingY={headingY} />}
    </g>
  );
}

function GridColumnParts({ column, grid, attempt, headingY }: Props & { column: GridColumn }): ReactElement {
  const { say, lane, snapshot, asking } = useScene();
  const { level, middle, width, guestPhysical, cells } = column;
  const [located, ahead] = [cells.length === 1, guestPhysicalAhead(snapshot, level)];
  const inRegisters = lane.guest.rootInRegisters && level === lane.guest.indexBits.length;
  return (
    <g>
      <Label at={[middle, headingY - 17]} size={12.5} fit={width - 4}>
        {level === null ? "data at gPA" : `${say.levelName("guest", level)} table${located ? "" : " at gPA"}`}
      </Label>
      <Label at={[middle, headingY]} tone={guestPhysical ? "guest" : "muted"} fit={width - 8} mono>
        {inRegisters
          ? "in registers"
          : located
            ? "hPA known"
            : guestPhysical
              ? say.number(guestPhysical)
              : cells[0]?.skipper
                ? "not needed"
                : ahead && !asking
                  ? say.number(ahead)
                  : "?"}
      </Label>
      {cells.map(({ layer, level, at, read, skipper, entry }) => {
        if (level === 0) return <DataNode key="data" at={at} attempt={attempt} width={width} />;
        const radius = isPhysical(layer) ? grid.radius : 18;
        const touched = snapshot.table?.table;
        // A guest entry that this walk does not read may still exist, and software may be writing it.
        const unread =
          layer === "guest" && entry && (touched?.layer === layer && touched.level === level ? "current" : "future");
        const showsIndex = isPhysical(layer) && read && read.phase !== "future" && width > 110;
        return (
          <g key={`${layer}${level}`}>
            <EntryNode
              at={at}
              radius={radius}
              layer={layer}
              level={level}
              read={read}
              state={skipper ? "skipped" : unread || undefined}
              entry={skipper || unread ? entry : undefined}
              text={(unread || inRegisters) && !skipper ? say.shortLevel(layer, level) : undefined}
            />
            {showsIndex && lane.host?.name !== "flat" && (
              <Label at={[at[0] + radius + 9, at[1]]} anchor="start" size={11.5} fit={width / 2 - radius - 12} mono>
                {say.field(read.event.index, indexBits(formatOf(layer, lane), level))}
              </Label>
            )}
          </g>
        );
      })}
      {level !== null && <Label at={[middle, grid.bottom + 36]}>{say.level("guest", level)}</Label>}
    </g>
  );
}

/** The index comes from the address being translated, and the table's base from the entry before. */
function Travellers({
  cell: { at, arrival, read, layer, level },
  headingY,
}: {
  cell: Cell;
  headingY: number;
}): ReactElement {
  const { say, lane } = useScene();
  const [x, y] = at;
  const source: Point = [x, isPhysical(layer) ? headingY : addressBarMiddle];
  const base = arrival?.from.read?.event.verdict;
  return (
    <g>
      {arrival && base && "address" in base && (
        <Traveller points={arrival.points} tone={layerTones[arrival.from.layer]}>
          {say.number(base.address)}
        </Traveller>
      )}
      <Traveller points={[source, [x + 70, (source[1] + y) / 2], [x + 42, y]]} tone={layerTones[layer]} flying>
        {say.field(read?.event.index ?? 0, indexBits(formatOf(layer, lane), level))}
      </Traveller>
    </g>
  );
}
