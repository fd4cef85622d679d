// The walk that a fetch skips, which ends on the very entries that the fetch reads.
import type { ReactElement } from "react";
import { levelsOf, type ReadStep, type Step, selectedRow } from "../../draw/attempt.ts";
import { type Column, columnsBetween } from "../../draw/geometry.ts";
import { formatOf, walkedHost } from "../../draw/layers.ts";
import { Arrow } from "../../draw/parts/Arrow.tsx";
import { Label } from "../../draw/parts/Label.tsx";
import { EntryNode } from "../../draw/parts/Node.tsx";
import { canvas, useScene } from "../../draw/scene.ts";
import type { DmtPicture, Layer, TableRef } from "../../engine/generated.ts";
import { teaLeft } from "./FetchRow.tsx";
import { fetchesIn, probeOnStage } from "./fetches.ts";

interface Props {
  picture: DmtPicture;
  attempt: Step[];
}

function madeRead(attempt: Step[], layer: Layer, seeks: Layer | null): ReadStep | undefined {
  const fetch = fetchesIn(attempt, layer).findLast(
    ({ match }) => match.event.seeks === seeks && match.phase !== "future",
  );
  const read = fetch && probeOnStage(fetch)?.read;
  return read?.phase === "future" ? undefined : read;
}

export function RadixRoute({ picture, attempt }: Props): ReactElement {
  const { lane, say } = useScene();
  const read = madeRead(attempt, "guest", null);
  const byTree = read && picture.radix[lane.guest.indexBits.length - read.event.table.level];
  const verdict = !read
    ? ""
    : !byTree
      ? "The tree does not link this table yet, but its place in the TEA is ready."
      : byTree === read.event.physical
        ? `Both routes reach the entry at ${say.address("hPA", byTree)}: the TEA is the tree’s own ${say.levelName("guest", read.event.table.level)} tables.`
        : `The tree leads to ${say.address("hPA", byTree)}, but the fetch read another entry.`;
  return (
    <g>
      {lane.host ? <TwoDimensions attempt={attempt} read={read} /> : <OneDimension read={read} />}
      <Label at={[0, 412]} anchor="start" tone="plain" fit={canvas.width}>
        {verdict}
      </Label>
    </g>
  );
}

/** The tree's upper tables, whose last pointer leads into the TEA. */
function OneDimension({ read }: { read: ReadStep | undefined }): ReactElement {
  const { snapshot, lane, say } = useScene();
  const levels = levelsOf(lane.guest, [], snapshot.paths.guest);
  const above = levels.filter((level) => level > (read?.event.table.level ?? (levels.at(-1) as number)));
  const [columns, y] = [columnsBetween(0, teaLeft, above.length), 308];
  return (
    <g>
      <Label at={[0, y - 62]} anchor="start" tone="plain" bold>
        {`The radix tree is still there, but the fetch skips ${above.length} of its reads`}
      </Label>
      {above.map((level, position) => {
        const [{ middle, width }, next] = [columns[position] as Column, columns[position + 1]];
        const view = snapshot.paths.guest.find(({ table }) => table.level === level);
        const pointer = read && view && selectedRow(view)?.verdict;
        const [tone, teaMiddle] = [
          pointer?.is === "table" ? ("guest" as const) : undefined,
          (teaLeft + canvas.width) / 2,
        ];
        return (
          <g key={level}>
            <Arrow
              points={
                next
                  ? [
                      [middle + 20, y],
                      [next.middle - 21, y],
                    ]
                  : [
                      [middle + 20, y],
                      [teaMiddle, y],
                      [teaMiddle, 195],
                    ]
              }
              tone={tone}
              dashed
            />
            <EntryNode
              at={[middle, y]}
              radius={18}
              layer="guest"
              level={level}
              read={undefined}
              state={view ? "skipped" : "idle"}
              entry={view?.table}
              text={say.shortLevel("guest", level)}
            />
            <Label at={[middle + width / 2, y - 13]} tone={tone} size={12} fit={width - 50} mono>
              {pointer?.is === "table" ? say.number(pointer.address) : ""}
            </Label>
            <Label at={[middle, y + 36]}>{`${say.levelName("guest", level)} table`}</Label>
          </g>
        );
      })}
    </g>
  );
}

interface Stop {
  layer: Layer;
  level: number;
  /** The fetch's read that stands for it. */
  read?: ReadStep;
  entry?: TableRef;
}

/** Every reference of the nested walk in a row. */
function TwoDimensions({ attempt, read }: { attempt: Step[]; read: ReadStep | undefined }): ReactElement {
  const { snapshot, lane } = useScene();
  const hostLevels = levelsOf(formatOf("host", lane), [], snapshot.paths.host);
  const hostWalk = (last?: ReadStep): Stop[] =>
    hostLevels.map((level) => ({
      layer: walkedHost(lane),
      level,
      read: level === hostLevels.at(-1) ? last : undefined,
    }));
  const levels = levelsOf(lane.guest, [], snapshot.paths.guest);
  const fetched = read?.event.table.level ?? levels.at(-1);
  const stops = [
    ...levels.flatMap((level): Stop[] => [
      ...hostWalk(level === fetched ? madeRead(attempt, "host", "guest") : undefined),
      {
        layer: "guest",
        level,
        read: level === fetched ? read : undefined,
        entry: snapshot.paths.guest.find(({ table }) => table.level === level)?.table,
      },
    ]),
    ...hostWalk(madeRead(attempt, "host", null)),
  ];
  const columns = columnsBetween(0, canvas.width, stops.length);
  return (
    <g>
      <Label at={[0, 360]} anchor="start" size={12.5}>
        {`The same entries, in the ordinary walk of ${stops.length} references:`}
      </Label>
      {stops.map(({ layer, level, read, entry }, position) => {
        const { middle, width } = columns[position] as Column;
        return (
          <EntryNode
            key={middle}
            at={[middle, 385]}
            radius={Math.min(12, width * 0.42)}
            layer={layer}
            level={level}
            read={undefined}
            state={read?.phase ?? "skipped"}
            entry={read?.event.table ?? entry}
            text={String(position + 1)}
          />
        );
      })}
    </g>
  );
}
