// One layer's fetch, from left to right: its registers, the arithmetic, and its TEA.

import type { ReactElement } from "react";
import { isFailure, type Step, skipperOf } from "../../draw/attempt.ts";
import { formatOf, pathOf } from "../../draw/layers.ts";
import { Arrow, Traveller } from "../../draw/parts/Arrow.tsx";
import { Box } from "../../draw/parts/Box.tsx";
import { Label } from "../../draw/parts/Label.tsx";
import { MiniTable, rowHeight } from "../../draw/parts/MiniTable.tsx";
import { EntryNode } from "../../draw/parts/Node.tsx";
import { Pressable } from "../../draw/parts/Pressable.tsx";
import { Skipped } from "../../draw/parts/Skipped.tsx";
import { canvas, layerTones, useScene } from "../../draw/scene.ts";
import type { DmtPicture, Layer, TableView, TeaIndex } from "../../engine/generated.ts";
import { bytesText, pageSizeText } from "../../engine/quantities.ts";
import { capitalized } from "../../text/notation.ts";
import { type Fetch, fetchesIn, type Probe, probeOnStage } from "./fetches.ts";
import { RegisterFile, registersWidth } from "./RegisterFile.tsx";
import type { Row } from "./rows.ts";

export const teaLeft = 656;
const [sumsLeft, sumsRight] = [registersWidth + 26, teaLeft - 30];
const [sumsMiddle, sumsWidth] = [(sumsLeft + sumsRight) / 2, sumsRight - sumsLeft];
const mostNodes = 4;

interface Props {
  row: Row;
  next: Row | undefined;
  picture: DmtPicture;
  attempt: Step[];
}

export function FetchRow({ row, next, picture, attempt }: Props): ReactElement {
  const { say } = useScene();
  const { layer, titleY, top, lines } = row;
  const fetches = fetchesIn(attempt, layer);
  const fetch = fetches.findLast(({ match }) => match.phase !== "future");
  const probe = fetch && probeOnStage(fetch);
  const [tone, middleY] = [layerTones[layer], top + (lines * rowHeight) / 2];
  const seeks = fetch?.match.event.seeks;
  const found = probe?.read?.phase !== "future" && probe?.read?.event.verdict.is === "page";
  return (
    <g>
      <Label at={[0, titleY]} anchor="start" tone={tone} bold>
        {say.virtualized ? capitalized(`${layer} DMT registers`) : "DMT registers"}
      </Label>
      <RegisterFile
        row={row}
        registers={picture.registers.filter((register) => register.layer === layer)}
        fetch={fetch}
      />
      <Label at={[sumsMiddle, titleY]} tone={fetch ? "plain" : "muted"} size={12.5} fit={sumsWidth} mono>
        {fetch
          ? `${say.address(say.input(layer), fetch.match.event.input)}${say.virtualized ? `, the ${seeks ? `${seeks} entry` : "data"}` : ""}`
          : ""}
      </Label>
      <Arrow
        points={[
          [registersWidth + 2, middleY],
          [sumsLeft - 2, middleY],
        ]}
        tone={probe && tone}
      />
      <Arithmetic row={row} step={probe?.index} />
      <Arrow
        points={[
          [sumsRight + 2, middleY],
          [teaLeft - 2, middleY],
        ]}
        tone={probe?.read && probe.read.phase !== "future" ? tone : undefined}
      />
      <Tea row={row} fetches={fetches} probe={probe} />
      {next && lines > 3 && (
        <Arrow
          points={[
            [teaLeft + 92, top + lines * rowHeight],
            [teaLeft + 92, next.titleY - 22],
            [sumsMiddle, next.titleY - 22],
            [sumsMiddle, next.titleY - 9],
          ]}
          tone={found ? tone : undefined}
        />
      )}
      {layer === "guest" && skipperOf(attempt, 1) && <Skipped at={[sumsMiddle, titleY]} cache="tlb" roomy />}
    </g>
  );
}

/** The two sums by their names, and by their values once the step is reached. Under pvDMT the gTEA's row is between. */
function Arithmetic({
  row: { layer, top, lines },
  step,
}: {
  row: Row;
  step: Probe["index"] | undefined;
}): ReactElement {
  const { say, lane, palette } = useScene();
  const [tone, height, roomy] = [layerTones[layer], lines * rowHeight, lines > 3];
  const checked = lane.scheme === "pvdmt" && say.output(layer) !== "hPA";
  const [sum, bytes] = [step?.event, formatOf(layer, lane).entryBytes];
  const result = say.space(checked ? "hPA" : say.output(layer));
  const sums = [
    [
      `(${say.space(say.input(layer))} − VMA base) >> page bits = index`,
      sum && `(${say.number(sum.input)} − ${say.number(sum.vmaBase)}) >> ${sum.size} = ${say.number(sum.index)}`,
    ],
    [
      `TEA base + index × ${bytes} = entry’s ${result}`,
      sum &&
        sum.gtea?.passes !== false &&
        `${say.number(sum.base)} + ${say.number(sum.index)} × ${bytes} = ${say.number(sum.address)}`,
    ],
  ];
  const spread = height * (checked ? 0.33 : 0.21);
  return (
    <g>
      <rect
        x={sumsLeft}
        y={top}
        width={sumsWidth}
        height={height}
        rx={6}
        fill={step?.phase === "current" ? palette[tone].wash : palette.muted.wash}
        stroke={step?.phase === "current" ? palette[tone].ink : "none"}
      />
      {sums.map(([names, values], position) => {
        const y = top + height / 2 + (position === 0 ? -spread : spread);
        return (
          <g key={String(names)}>
            {(roomy || !values) && (
              <Label at={[sumsMiddle, roomy ? y - 9 : y]} size={12.5}>
                {String(names)}
              </Label>
            )}
            <Label at={[sumsMiddle, roomy ? y + 9 : y]} tone="plain" size={13} fit={sumsWidth - 16} mono>
              {values || ""}
            </Label>
          </g>
        );
      })}
      {checked && <GteaRow y={top + height / 2} sum={sum} layer={layer} />}
    </g>
  );
}

function GteaRow({ y, sum, layer }: { y: number; sum: TeaIndex | undefined; layer: Layer }): ReactElement {
  const { say } = useScene();
  const check = sum?.gtea;
  const bytes = Number(check?.bytes);
  const text = !check
    ? "gTEA table: base and size, by ID"
    : bytes === 0
      ? `gTEA ${check.id}: no such ID`
      : `gTEA ${check.id}: ${check.passes ? say.address("hPA", sum.base) : "out of bounds"}, ${bytesText(bytes)}`;
  return (
    <Pressable choice={layer === "guest" ? { structure: "gtea" } : undefined} name={`${text}. Open the gTEA table`}>
      <Box
        at={[sumsMiddle, y]}
        width={sumsWidth - 40}
        tone={check?.passes ? "tag" : "fault"}
        phase={check ? "past" : "future"}
        mono={Boolean(check)}
      >
        {text}
      </Box>
    </Pressable>
  );
}

/** `lines` rows of `view`, around its selected one. */
function trimmed(view: TableView, lines: number): TableView {
  const first = Math.min(
    view.rows.findIndex((row) => row.index === view.index) - (lines >> 1),
    view.rows.length - lines,
  );
  return { ...view, rows: view.rows.slice(Math.max(0, first), Math.max(0, first) + lines) };
}

function Tea({
  row: { layer, titleY, top, lines },
  fetches,
  probe,
}: {
  row: Row;
  fetches: Fetch[];
  probe: Probe | undefined;
}): ReactElement {
  const { snapshot, lane, say, palette, asking } = useScene();
  const read = probe?.read?.phase === "future" ? undefined : probe?.read;
  const view = snapshot.walked.find(({ table }) => JSON.stringify(table) === JSON.stringify(read?.event.table));
  const first = fetches.flatMap(({ probes }) => probes).find(({ read }) => read?.phase === "future");
  const ahead = pathOf(layer, snapshot).find(({ table }) => table.level === first?.read?.event.table.level);
  const all = fetches.flatMap(({ probes }) => probes.flatMap((probe) => probe.read ?? []));
  const reads = all
    .slice(Math.max(0, all.findLastIndex(({ phase }) => phase !== "future") + 1 - mostNodes))
    .slice(0, mostNodes);
  const [tone, width, middleY] = [layerTones[layer], canvas.width - teaLeft, top + (lines * rowHeight) / 2];
  const sized = probe && (probe.read?.event.teas ?? 0) > 1 ? `${pageSizeText(probe.index.event.size)} TEA` : undefined;
  return (
    <g>
      <Label at={[teaLeft, titleY]} anchor="start" tone={tone} bold>
        {sized ?? (say.virtualized ? capitalized(`${layer} TEA`) : "TEA")}
      </Label>
      {view && read && probe ? (
        <MiniTable
          at={[teaLeft, top]}
          width={width}
          format={formatOf(layer, lane)}
          view={trimmed(view, lines)}
          tone={isFailure(read.event) ? "fault" : tone}
          current={read.phase === "current"}
          numbered={Number(probe.index.event.index)}
        />
      ) : ahead ? (
        <MiniTable
          at={[teaLeft, top]}
          width={width}
          format={formatOf(layer, lane)}
          view={trimmed(ahead, lines)}
          tone="muted"
          current={false}
          hidden={asking}
          numbered={Number(
            (
              fetches
                .flatMap(({ probes }) => probes)
                .findLast(({ read }) => read?.event.table.level === ahead.table.level) ?? first
            )?.index.event.index,
          )}
        />
      ) : (
        <g>
          <rect
            x={teaLeft}
            y={top}
            width={width}
            height={lines * rowHeight}
            rx={3}
            fill="none"
            stroke={palette.outline}
            strokeDasharray="4 4"
          />
          <Label at={[teaLeft + width / 2, middleY]}>{all.length > 0 ? "not read yet" : "not read"}</Label>
        </g>
      )}
      {reads.map((step, position) => (
        <EntryNode
          key={step.number}
          at={[canvas.width - 14 - (reads.length - 1 - position) * 27, titleY - 1]}
          radius={11}
          layer={layer}
          level={step.event.table.level}
          read={step}
        />
      ))}
      {probe && read?.phase === "current" && (
        <Traveller
          points={[
            [sumsRight - 60, middleY],
            [teaLeft + 30, middleY],
          ]}
          tone={tone}
        >
          {say.number(probe.index.event.index)}
        </Traveller>
      )}
    </g>
  );
}
