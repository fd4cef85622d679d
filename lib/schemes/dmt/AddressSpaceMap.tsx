// A process's regions and their clusters above, and the TEAs that hold their entries below.

import type { ReactElement } from "react";
import { currentEvent } from "../../draw/attempt.ts";
import type { Column } from "../../draw/geometry.ts";
import { indexBits } from "../../draw/layers.ts";
import { Box } from "../../draw/parts/Box.tsx";
import { Label, textWidth } from "../../draw/parts/Label.tsx";
import { Pressable } from "../../draw/parts/Pressable.tsx";
import { canvas, useScene } from "../../draw/scene.ts";
import { isNamed } from "../../engine/events.ts";
import type { DmtPicture, TeaView } from "../../engine/generated.ts";
import { bytesText, counted, pageSizeText, shortened } from "../../engine/quantities.ts";

const [narrowest, gap] = [122, 14];
const [rangeTop, rangeHeight, memoryTop, memoryHeight] = [88, 40, 308, 36];

/** The virtual axis is broken between clusters. Each is the wider, the more tables it has. */
function slotsFor(teas: TeaView[]): Column[] {
  const tables = teas.reduce((sum, tea) => sum + tea.tables, 0);
  const spare = canvas.width - 2 + gap - teas.length * (narrowest + gap);
  let next = 1;
  return teas.map((tea) => {
    const [left, width] = [next, narrowest + (spare * tea.tables) / tables];
    next += width + gap;
    return { left, width, middle: left + width / 2 };
  });
}

export function AddressSpaceMap({ picture: { teas, total, retired } }: { picture: DmtPicture }): ReactElement {
  const { snapshot, lane, say, palette } = useScene();
  const event = currentEvent(snapshot);
  const bytesOf = ({ level, tables }: TeaView): number =>
    tables * lane.guest.entryBytes * 2 ** indexBits(lane.guest, level);
  const blocks = teas.map((tea): [number, number] => [Number(tea.base), Number(tea.base) + bytesOf(tea)]);
  const edges = [...blocks, ...retired].flat().map(Number);
  const [low, high] = [Math.min(...edges), Math.max(...edges)];
  // A little free memory is drawn behind the last block, where it could grow.
  const xOf = (address: number | string): number => 1 + ((Number(address) - low) / (high - low)) * (canvas.width - 60);
  const slots = slotsFor(teas);
  const owner = snapshot.process ? ` of “${shortened(snapshot.process, 30)}”` : "";
  return (
    <g>
      <Label at={[0, 52]} anchor="start" tone="guest" bold>
        {teas.length > 0 ? `Virtual addresses${owner}, in clusters of regions` : "This process has no TEA."}
      </Label>
      <Label at={[canvas.width, 52]} anchor="end">
        {total > teas.length ? `${teas.length} of its ${counted(total, "TEA")}` : ""}
      </Label>
      <rect
        x={1}
        y={memoryTop}
        width={canvas.width - 2}
        height={memoryHeight}
        rx={3}
        fill={palette.muted.wash}
        stroke={palette.line}
      />
      {retired.map(([start, end]) => (
        <Block key={start} left={xOf(start)} right={xOf(end)} texts={["being emptied", "old"]} look="retired" />
      ))}
      {teas.map((tea, position) => {
        const [slot, [start, end]] = [slots[position] as Column, blocks[position] as [number, number]];
        const current = isNamed(event, "tea-change") && event.start === tea.start && event.level === tea.level;
        const corners = [
          [slot.left, 244],
          [slot.left + slot.width, 244],
          [xOf(end), memoryTop],
          [xOf(start), memoryTop],
        ];
        return (
          <g key={`${tea.level}:${tea.start}`}>
            <polygon
              points={corners.join(" ")}
              fill={palette.guest.ink}
              fillOpacity={current ? 0.3 : 0.08}
              stroke={palette.guest.ink}
              strokeOpacity={0.45}
              strokeLinejoin="round"
            />
            <Cluster tea={tea} slot={slot} current={current} />
            <Block
              left={xOf(start)}
              right={xOf(end)}
              texts={[
                `${shortened(tea.regions.at(-1)?.[0] ?? "", 14)}${tea.count > 1 ? " and more" : ""}, ${bytesText(end - start)}`,
                bytesText(end - start),
              ]}
              look={current ? "current" : "held"}
            />
          </g>
        );
      })}
      <Label at={[0, memoryTop + memoryHeight + 16]} anchor="start" tone="guest" bold>
        {teas.length > 0 ? `TEAs in contiguous memory, from ${say.address("gPA", low)}` : ""}
      </Label>
      <Label at={[canvas.width, memoryTop + memoryHeight + 16]} anchor="end">
        {lane.fragmentation === null ? "" : `no block is larger than ${bytesText(lane.fragmentation)}`}
      </Label>
      <Key />
    </g>
  );
}

function Cluster({
  tea,
  slot: { left, middle, width },
  current,
}: {
  tea: TeaView;
  slot: Column;
  current: boolean;
}): ReactElement {
  const { lane, say, palette } = useScene();
  const pageSize = lane.guest.pageSizes[tea.level - 1] as number;
  const scale = width / (tea.tables * 2 ** (pageSize + indexBits(lane.guest, tea.level)));
  const edges = Array.from(
    { length: width / tea.tables > 6 ? tea.tables - 1 : 0 },
    (_, before) => left + ((before + 1) * width) / tea.tables,
  );
  const bubbles = tea.bubbles > 0 ? `, ${((100 * tea.bubbles) / tea.tables).toFixed(1)}% bubble` : "";
  const register = tea.register === null ? "no register" : `register ${tea.register}${tea.present ? "" : ", P = 0"}`;
  return (
    <g>
      <Label at={[left, rangeTop - 11]} anchor="start" size={12} fit={width + 6} mono>
        {say.number(tea.start)}
      </Label>
      <rect
        x={left}
        y={rangeTop}
        width={width}
        height={rangeHeight}
        fill="none"
        stroke={palette.outline}
        strokeDasharray="3 3"
      />
      {tea.regions.map(([name, offset, bytes]) => {
        const [x, wide, text] = [left + offset * scale, Math.max(1, bytes * scale), shortened(name, 14)];
        return (
          <g key={offset}>
            <rect
              x={x}
              y={rangeTop}
              width={wide}
              height={rangeHeight}
              fill={palette.guest.wash}
              stroke={palette.guest.ink}
            />
            <Label at={[x + wide / 2, rangeTop + rangeHeight / 2]} tone="guest" bold>
              {textWidth(text, 13) + 6 < wide ? text : ""}
            </Label>
          </g>
        );
      })}
      <path d={edges.map((x) => `M${x},${rangeTop + rangeHeight}v6`).join("")} stroke={palette.outline} />
      <Label at={[middle, 148]} size={12.5} fit={width + 10}>
        {`${counted(tea.count, "region")}${bubbles}`}
      </Label>
      <Label at={[middle, 166]} size={12.5} fit={width + 10}>
        {`${counted(tea.tables, "table")}, ${pageSizeText(pageSize)} pages`}
      </Label>
      <Pressable choice={{ structure: "dmt-register" }} name={register}>
        <Box
          at={[middle, tea.id === null ? 210 : 195]}
          width={narrowest}
          tone={tea.present ? "guest" : "plain"}
          phase={tea.register === null ? "future" : current ? "current" : "past"}
        >
          {register}
        </Box>
      </Pressable>
      {tea.id !== null && (
        <Pressable choice={{ structure: "gtea" }} name={`gTEA ${tea.id}`}>
          <Box at={[middle, 225]} width={narrowest} tone="tag" phase="past">
            {`gTEA ${tea.id}`}
          </Box>
        </Pressable>
      )}
    </g>
  );
}

interface BlockProps {
  left: number;
  right: number;
  /** It shows the first that fits. */
  texts: string[];
  look: "held" | "current" | "retired";
}

function Block({ left, right, texts, look }: BlockProps): ReactElement {
  const { palette } = useScene();
  const tone = look === "retired" ? "plain" : "guest";
  return (
    <g>
      <rect
        x={left}
        y={memoryTop}
        width={Math.max(1, right - left)}
        height={memoryHeight}
        fill={palette[tone][look === "current" ? "ink" : "wash"]}
        stroke={palette[tone].ink}
        strokeDasharray={look === "retired" ? "4 3" : undefined}
      />
      <Label
        at={[(left + right) / 2, memoryTop + memoryHeight / 2]}
        tone={tone}
        inverse={look === "current"}
        size={12.5}
        bold
      >
        {texts.find((text) => textWidth(text, 12.5) + 6 < right - left) ?? ""}
      </Label>
    </g>
  );
}

function Key(): ReactElement {
  const { lane, palette } = useScene();
  const keys = [
    ["a region, or its TEA", palette.guest.wash, palette.guest.ink, undefined],
    [
      `a gap; whole tables of it are bubbles, and merge under ${+(Number(lane.options.bubble) * 100).toPrecision(3)}%`,
      "none",
      palette.outline,
      "3 3",
    ],
    ["free memory", palette.muted.wash, palette.line, undefined],
  ];
  return (
    <g>
      {keys.map(([text = "", fill, stroke, dashes], position) => {
        const x = [1, 200, 660][position] as number;
        return (
          <g key={text}>
            <rect x={x} y={392} width={22} height={14} fill={fill} stroke={stroke} strokeDasharray={dashes} />
            <Label at={[x + 30, 399]} anchor="start" size={12.5}>
              {text}
            </Label>
          </g>
        );
      })}
    </g>
  );
}
