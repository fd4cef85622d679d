import type { ReactElement } from "react";
import { pageSizeText } from "../engine/quantities.ts";
import { capitalized, isPhysical } from "../text/notation.ts";
import { faultNames } from "../text/terms.ts";
import { activeLevel, currentEvent, isFailure, named, reached, selectedRow } from "./attempt.ts";
import { type Column, splitAddress } from "./geometry.ts";
import { indexBits } from "./layers.ts";
import { AddressBar, addressBarMiddle } from "./parts/AddressBar.tsx";
import { Arrow, Traveller } from "./parts/Arrow.tsx";
import { Label } from "./parts/Label.tsx";
import { MiniTable, rowHeight } from "./parts/MiniTable.tsx";
import { EntryNode } from "./parts/Node.tsx";
import { Skipped } from "./parts/Skipped.tsx";
import { layerTones, spaceTone, useScene } from "./scene.ts";
import { layOutStaircase, type Stair, type Staircase } from "./staircase.ts";

/** One tree's tables with their real entries: a native walk, or software editing any tree. */
export function StaircaseView(): ReactElement {
  const scene = useScene();
  const { snapshot, say } = scene;
  const staircase = layOutStaircase(scene);
  const { layer, format, input, columns, stairs } = staircase;
  const event = currentEvent(snapshot);
  const levels = stairs.map((stair) => stair.level);
  const skipped = stairs.filter((stair) => stair.skipper);
  const [firstSkipped, lastSkipped] = [skipped[0], skipped.at(-1)];
  const owner = !isPhysical(layer) && snapshot.process ? ` of “${snapshot.process}”` : "";
  const translates = say.address(say.input(layer), input);
  return (
    <g>
      <AddressBar
        parts={splitAddress(input, format, levels)}
        columns={columns}
        tone={layerTones[layer]}
        layer={layer}
        active={"table" in event ? event.table.level : activeLevel(event)}
      />
      {stairs.map((stair) => (
        <StairParts key={stair.level} stair={stair} staircase={staircase} />
      ))}
      <Page staircase={staircase} />
      <Label at={[17, 386]} anchor="start" tone={layerTones[layer]} fit={470} bold>
        {capitalized(`${say.virtualized ? `${layer} tables` : "page tables"}${owner.slice(0, 40)}, for ${translates}`)}
      </Label>
      <Label at={[17, 405]} anchor="start" size={12.5}>
        Each row is an entry: its index, and the frame that it names.
      </Label>
      {firstSkipped?.skipper && lastSkipped && (
        <Skipped
          at={[(firstSkipped.at[0] + lastSkipped.at[0] + lastSkipped.width) / 2, 68]}
          cache={firstSkipped.skipper}
          roomy={skipped.length > 1}
        />
      )}
      <Travellers staircase={staircase} />
    </g>
  );
}

function StairParts({ stair, staircase: { layer, format } }: { stair: Stair; staircase: Staircase }): ReactElement {
  const { palette, say } = useScene();
  const { level, at, width, height, view, hidden, read, skipper, current, onward, leadsOn } = stair;
  const [left, top] = at;
  const tone =
    skipper || read?.phase === "future" ? "muted" : read && isFailure(read.event) ? "fault" : layerTones[layer];
  const titleLeft = left + (read ? 30 : 0);
  return (
    <g>
      <Arrow points={onward} tone={leadsOn && !skipper ? layerTones[layer] : undefined} />
      {read && <EntryNode at={[left + 12, top - 39]} radius={12} layer={layer} level={level} read={read} />}
      <Label at={[titleLeft, top - 39]} anchor="start" tone={view ? tone : "muted"} size={14} bold>
        {read?.event.in_register ? "Registers" : `${say.levelName(layer, level)} table`}
      </Label>
      <Label at={[left, top - 12]} anchor="start" size={12} fit={width + 10} mono>
        {view && !(hidden && level < format.indexBits.length) ? say.address(view.table.space, view.table.address) : ""}
      </Label>
      {view ? (
        <MiniTable at={at} width={width} format={format} view={view} tone={tone} current={current} hidden={hidden} />
      ) : (
        <g>
          <rect
            x={left}
            y={top}
            width={width}
            height={height}
            rx={3}
            fill="none"
            stroke={palette.outline}
            strokeDasharray="4 4"
          />
          <Label at={[left + width / 2, top + height / 2]}>no table yet</Label>
        </g>
      )}
    </g>
  );
}

function Page({ staircase: { layer, attempt, columns, stairs, pageAt } }: { staircase: Staircase }): ReactElement {
  const { palette, say, asking } = useScene();
  const [last, [left, top]] = [stairs.at(-1) as Stair, pageAt];
  const width = (columns[0] as Column).width - 20;
  const middle = left + width / 2;
  const verdict = last.view && !last.hidden && !(asking && last.skipper) ? selectedRow(last.view)?.verdict : undefined;
  const page = verdict?.is === "page" ? verdict : undefined;
  const space = say.output(layer);
  const outcome = named(reached(attempt), "done")[0]?.event.outcome;
  const failed = outcome && "fault" in outcome;
  const byteY = top + 2.5 * rowHeight;
  return (
    <g>
      <Label at={[left, top - 39]} anchor="start" tone={page ? "plain" : "muted"} size={14} bold>
        {page ? `${pageSizeText(page.size)} page` : "Page"}
      </Label>
      <Label at={[left, top - 12]} anchor="start" size={12} fit={width} tone={spaceTone(space, say)} mono>
        {page ? say.address(space, page.address) : ""}
      </Label>
      <rect
        x={left}
        y={top}
        width={width}
        height={5 * rowHeight}
        rx={3}
        fill={page || outcome ? palette.muted.wash : "none"}
        stroke={palette.outline}
        strokeDasharray={page ? undefined : "4 4"}
      />
      {!outcome && (
        <Label at={[middle, byteY]} fit={width - 10}>
          {page ? "data" : last.hidden ? "?" : "no frame yet"}
        </Label>
      )}
      {outcome && (
        <g>
          <rect x={left} y={byteY - 24} width={width} height={48} fill={palette[failed ? "fault" : "plain"].ink} />
          <Label at={[middle, byteY - 9]} fit={width - 10} inverse bold>
            {failed ? "no access" : `holds ${say.number(outcome.value)}`}
          </Label>
          <Label at={[middle, byteY + 10]} size={12} fit={width - 8} inverse mono={!failed}>
            {failed ? faultNames[outcome.fault] : say.address("hPA", outcome.physical)}
          </Label>
        </g>
      )}
    </g>
  );
}

/** The index drops from the address to its row, while the frame comes over from the entry before. */
function Travellers({ staircase: { layer, format, columns, stairs } }: { staircase: Staircase }): ReactElement | null {
  const { say } = useScene();
  const position = stairs.findIndex((stair) => stair.current);
  const [stair, before, column] = [stairs[position], stairs[position - 1], columns[position]];
  if (!stair?.view || !column) return null;
  return (
    <g>
      {before?.read && (
        <Traveller points={before.onward} tone={layerTones[layer]}>
          {say.number(stair.view.table.address)}
        </Traveller>
      )}
      <Traveller
        points={[
          [column.middle, addressBarMiddle],
          [stair.at[0] + 26, stair.rowY],
        ]}
        tone={layerTones[layer]}
        flying
      >
        {say.field(stair.view.index, indexBits(format, stair.level))}
      </Traveller>
    </g>
  );
}
