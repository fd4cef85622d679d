import type { ReactElement } from "react";
import type { FramePlace, FramePool } from "../../engine/generated.ts";
import { countText } from "../../engine/quantities.ts";
import { policyNotes } from "../../text/machine.ts";
import { sizeText } from "../../text/memory.ts";
import { between } from "../motion.ts";
import type { ToneName } from "../palette.ts";
import { Arrow } from "../parts/Arrow.tsx";
import { clipped, Label, textWidth } from "../parts/Label.tsx";
import { Pressable } from "../parts/Pressable.tsx";
import { canvas, isNarrow, useScene } from "../scene.ts";
import { layOutPool, type PlacedPage, type PoolLayout } from "./layout.ts";
import { FrameMarks, UseGrid } from "./UseGrid.tsx";
import { currentPaging, pageText, poolTitle, rankText, shortNames } from "./words.ts";

/** The guest's frames and the host's, each with its grid and its disk. */
export function FramesPicture({ pools, before }: { pools: FramePool[]; before?: FramePool[] }): ReactElement {
  const { size = canvas } = useScene();
  const layoutOf = (pool: FramePool, index: number): PoolLayout => layOutPool(pool, index, pools.length, size);
  return (
    <g>
      {pools.map((pool, index) => (
        <Pool
          key={String(pool.byHost)}
          pool={pool}
          layout={layoutOf(pool, index)}
          earlier={before?.[index] && layoutOf(before[index], index)}
          isAlone={pools.length === 1}
        />
      ))}
    </g>
  );
}

interface PoolProps {
  pool: FramePool;
  layout: PoolLayout;
  earlier?: PoolLayout;
  isAlone: boolean;
}

function Pool({ pool, layout, earlier, isAlone }: PoolProps): ReactElement {
  const { size = canvas, say, lane, motion, palette } = useScene();
  const [tone, narrow]: [ToneName, boolean] = [pool.byHost ? "host" : "guest", isNarrow(size)];
  const names = shortNames(pool.pages, lane.guest.offsetBits);
  const [title, titleY] = [poolTitle(pool, say), layout.top - (isAlone ? 55 : 39)];
  const [x, y, width, height] = layout.disk;
  const kept = new Set(layout.pages.map(({ key }) => key));
  const noteLeft = Math.max(layout.grid.left, textWidth(title, 14) + 16);
  const note = policyNotes[pool.policy];
  return (
    <g>
      <Label at={[2, titleY]} anchor="start" size={14} tone={tone} bold>
        {title}
      </Label>
      <Label at={narrow ? [2, titleY + 18] : [noteLeft, titleY]} anchor="start" size={narrow ? 11.5 : 12.5}>
        {narrow
          ? isAlone && /^No real/.exec(note)
            ? "No real OS can do this."
            : ""
          : clipped(note, (size.width - noteLeft) * 1.12, 12.5)}
      </Label>
      {pool.marks ? (
        <FrameMarks pool={pool} layout={layout} tone={tone} />
      ) : (
        <UseGrid pool={pool} layout={layout} names={names} tone={tone} />
      )}
      <Label at={[layout.grid.left - (narrow ? 10 : 22), layout.top - 12]} anchor="end" size={12}>
        {pool.marks ? "" : "page used"}
      </Label>
      {pool.places.map((place, row) => (
        <Frame key={place.number} place={place} pool={pool} layout={layout} row={row} tone={tone} />
      ))}
      {pool.policy === "clock" && <Hand pool={pool} layout={layout} />}
      <rect x={x} y={y} width={width} height={height} rx={8} fill={palette.muted.wash} stroke={palette.line} />
      <Label at={[x + 10, y + height / 2]} anchor="start" size={13} tone="plain" bold>
        Disk
      </Label>
      <Label at={[x + width - 8, y + height / 2]} anchor="end" size={12}>
        {layout.unshown > 0
          ? `+${countText(layout.unshown)}`
          : pool.onDisk === 0
            ? "nothing has been evicted"
            : !narrow && pool.onDisk < 9 && pool.disk.some(({ written }) => !written)
              ? "dashed: it was clean, so nothing was written"
              : ""}
      </Label>
      {between(
        earlier?.pages.filter(({ key }) => kept.has(key)),
        layout.pages,
        motion?.time ?? 1,
      ).map((placed) => (
        <PageChip key={placed.key} placed={placed} name={names[placed.page] ?? ""} tone={tone} />
      ))}
    </g>
  );
}

interface FrameProps {
  place: FramePlace;
  pool: FramePool;
  layout: PoolLayout;
  row: number;
  tone: ToneName;
}

function Frame({ place, pool, layout: { top, pitch, frames }, row, tone }: FrameProps): ReactElement {
  const { size = canvas, say, snapshot, palette, lane } = useScene();
  const [y, middle, right] = [top + row * pitch, top + (row + 0.5) * pitch, frames.left + frames.width];
  const step = currentPaging(snapshot, pool);
  const what = step?.frame === place.frame ? step.what.is : undefined;
  const [label, narrow] = [pool.pages[place.page ?? -1], isNarrow(size)];
  const hasSeveral = new Set(pool.pages.map(({ process }) => process)).size > 1;
  const huge = place.size !== null && place.size > lane.guest.offsetBits ? `, ${sizeText(2 ** place.size)}` : "";
  const remark = what === "victim" ? "the victim" : what === "second-chance" ? "second chance" : rankText(place, pool);
  const title = label ? pageText(label, hasSeveral, say) + huge : place.frame ? "not used yet" : "free";
  const isTall = pitch >= 40;
  const accent = what === "victim" ? "fault" : tone;
  return (
    <g data-frame={place.number} data-state={what ? "current" : undefined}>
      <Pressable
        choice={label && { page: label.address, rights: null, process: label.process }}
        name={`Frame ${place.number}: ${title}`}
      >
        <rect
          x={frames.left}
          y={y}
          width={frames.width}
          height={pitch}
          fill={what ? palette[accent].wash : palette.card}
          stroke={place.frame ? palette.outline : palette.line}
        />
      </Pressable>
      {what && (
        <rect
          x={frames.left}
          y={y}
          width={frames.width}
          height={pitch}
          fill="none"
          stroke={palette[accent].ink}
          strokeWidth={2.5}
        />
      )}
      {(!narrow || !label) && (isTall || !remark) && (
        <Label
          at={[frames.left + (label ? 60 : 10), middle - (remark ? 9 : 0)]}
          anchor="start"
          size={12.5}
          tone={label ? "plain" : "muted"}
        >
          {narrow ? (place.frame ? "" : title) : clipped(title, frames.width - 112, 12.5)}
        </Label>
      )}
      {!narrow && (
        <Label
          at={[frames.left + 60, middle + (isTall ? 9 : 0)]}
          anchor="start"
          size={12.5}
          tone={what ? accent : "muted"}
          bold={Boolean(what)}
        >
          {remark}
        </Label>
      )}
      {place.frame && (
        <>
          <Bit at={[right - 42, middle]} letter="A" isSet={place.accessed} tone={tone} />
          <Bit at={[right - 18, middle]} letter="D" isSet={place.dirty} tone={tone} />
        </>
      )}
    </g>
  );
}

function Bit({
  at: [x, y],
  letter,
  isSet,
  tone,
}: {
  at: [number, number];
  letter: string;
  isSet: boolean;
  tone: ToneName;
}): ReactElement {
  const { palette } = useScene();
  return (
    <g>
      <rect
        x={x - 10}
        y={y - 8}
        width={20}
        height={16}
        rx={3}
        fill={isSet ? palette[tone].ink : palette.card}
        stroke={isSet ? palette[tone].ink : palette.line}
      />
      <Label at={[x, y]} size={11} inverse={isSet} bold={isSet}>
        {isSet ? letter : "·"}
      </Label>
    </g>
  );
}

/** It goes down the frames, and from the last back to the first. */
function Hand({ pool, layout: { top, pitch, frames } }: { pool: FramePool; layout: PoolLayout }): ReactElement {
  const { palette, size = canvas } = useScene();
  const row = pool.places.findIndex(({ number }) => number === pool.hand);
  const [y, bottom, x] = [top + (row + 0.5) * pitch, top + pitch * pool.places.length, frames.left];
  return (
    <g data-hand={pool.hand}>
      {!isNarrow(size) && (
        <>
          <Arrow
            points={[
              [x - 20, top + 4],
              [x - 20, bottom - 2],
              [x - 40, bottom - 2],
              [x - 40, top - 6],
              [x - 20, top - 6],
              [x - 20, top + 4],
            ]}
            headless
          />
          <Label at={[x - 44, top - 18]} anchor="start" size={12} tone="plain" bold>
            hand
          </Label>
        </>
      )}
      {row >= 0 && (
        <path
          d={`M${x - 2},${y}l-15,-8v16Z${isNarrow(size) ? "" : `M${x - 16},${y - 2.5}h-8v5h8Z`}`}
          fill={palette.plain.ink}
        />
      )}
    </g>
  );
}

function PageChip({
  placed: { at, state, opacity },
  name,
  tone,
}: {
  placed: PlacedPage;
  name: string;
  tone: ToneName;
}): ReactElement {
  const { palette } = useScene();
  const [x, y, width, height] = at;
  const isFaint = state === "copy" || state === "unwritten";
  return (
    <g opacity={opacity} data-page={state} pointerEvents="none">
      <rect
        x={x}
        y={y}
        width={width}
        height={height}
        rx={5}
        fill={isFaint ? palette.card : palette[tone].wash}
        stroke={isFaint ? palette.outline : palette[tone].ink}
        strokeDasharray={state === "unwritten" ? "4 3" : undefined}
      />
      <Label
        at={[x + width / 2, y + height / 2]}
        size={name.length > 3 || height < 20 ? 12 : 15}
        tone={isFaint ? "muted" : tone}
        bold
      >
        {name}
      </Label>
    </g>
  );
}
