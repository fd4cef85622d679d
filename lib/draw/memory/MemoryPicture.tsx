import type { ReactElement } from "react";
import type { MemoryView } from "../../engine/generated.ts";
import { counted } from "../../engine/quantities.ts";
import { spaceTitle } from "../../text/memory.ts";
import { FramesPicture } from "../frames/FramesPicture.tsx";
import type { Point } from "../geometry.ts";
import { between } from "../motion.ts";
import { Curve, curveThrough } from "../parts/Curve.tsx";
import { Label, Pill } from "../parts/Label.tsx";
import { canvas, isNarrow, layerTones, spaceTone, useScene } from "../scene.ts";
import { RoundsPicture } from "../vms/RoundsPicture.tsx";
import { VmsPicture } from "../vms/VmsPicture.tsx";
import { BytesPicture } from "./BytesPicture.tsx";
import type { PlacedBlock, PlacedRibbon } from "./layout.ts";
import { layOutMemory, overpassY } from "./layout.ts";
import { MemoryBlock } from "./MemoryBlock.tsx";

/** Address spaces side by side, with ribbons for what maps where. */
export function MemoryPicture({ data }: { data: MemoryView }): ReactElement {
  const { size = canvas, motion, say } = useScene();
  const earlier = motion?.from?.view === "memory" ? motion.from.topic : null;
  if (data.bytes) return <BytesPicture page={data.bytes} />;
  if (data.topic?.is === "frames")
    return <FramesPicture pools={data.topic.pools} before={earlier?.is === "frames" ? earlier.pools : undefined} />;
  if (data.topic?.is === "vms")
    return <VmsPicture vms={data.topic.vms} before={earlier?.is === "vms" ? earlier.vms : undefined} />;
  if (data.topic?.is === "rounds") return <RoundsPicture migration={data.topic} />;
  const now = layOutMemory(data, size);
  const before =
    motion?.from?.view === "memory" && !motion.from.bytes && !earlier ? layOutMemory(motion.from, size) : undefined;
  const time = motion?.time ?? 1;
  const order = ["scattered", "plain", "former", "lit"];
  const ribbons = between(before?.ribbons, now.ribbons, time).sort(
    (a, b) => order.indexOf(a.ribbon.kind) - order.indexOf(b.ribbon.kind),
  );
  const blocks = between(before?.blocks, now.blocks, time);
  const layerOf = ({ block }: PlacedBlock): number =>
    block.content.is === "fold" ? 0 : block.opened || block.current ? 2 : 1;
  return (
    <g>
      {now.headings.map(({ space, x }) => (
        <Label
          key={space}
          at={[x, 11]}
          anchor="start"
          size={isNarrow(size) ? 12 : 14}
          tone={space === "hVA" ? "host" : spaceTone(space, say)}
          bold
        >
          {isNarrow(size) && now.headings.length > 3 ? space : spaceTitle(space, say)}
        </Label>
      ))}
      {data.hiddenProcesses > 0 && !isNarrow(size) && (
        <Label at={[(now.headings[0]?.x ?? 0) + 100, 11]} anchor="start" size={12}>
          {`and ${counted(data.hiddenProcesses, "more process", "more processes")}`}
        </Label>
      )}
      {between(before?.titles, now.titles, time).map(({ key, at, text, opacity }) => (
        <g key={key} opacity={opacity}>
          <Label at={at} anchor="start" tone="plain" bold>
            {text}
          </Label>
        </g>
      ))}
      {blocks
        .toSorted((a, b) => layerOf(a) - layerOf(b))
        .map((placed) => (
          <MemoryBlock key={placed.key} placed={placed} hasSeveral={Number(data.columns[0]?.groups.length) > 1} />
        ))}
      {ribbons.map((placed) => (
        <RibbonBand key={placed.key} placed={placed} />
      ))}
    </g>
  );
}

function RibbonBand({ placed: { ribbon, at, over, opacity = 1 } }: { placed: PlacedRibbon }): ReactElement {
  const { palette, say, size = canvas } = useScene();
  const [x, top, bottom, toX, toTop, toBottom] = at;
  const { kind, layer, wide } = ribbon;
  const tone = layerTones[layer];
  const isBand = kind === "scattered" || (wide && !over && kind !== "former");
  const passing: Point[] = over?.map((edge) => [edge, overpassY]) ?? [];
  const band = `${curveThrough([
    [x, top],
    [toX, toTop],
  ])}${curveThrough(
    [
      [toX, toBottom],
      [x, bottom],
    ],
    "L",
  )}Z`;
  return (
    <g opacity={opacity} data-ribbon={kind}>
      {isBand && <path d={band} fill={palette[tone].ink} opacity={kind === "scattered" ? 0.09 : 0.2} />}
      {(!isBand || kind === "lit") && (
        <Curve
          points={[[x, (top + bottom) / 2], ...passing, [toX, (toTop + toBottom) / 2]]}
          tone={kind === "lit" ? tone : kind === "former" ? "muted" : undefined}
          strong={kind === "lit" && !over}
          dashed={kind === "former"}
        />
      )}
      {over && (
        <Pill at={[(over[0] + over[1]) / 2, overpassY]} tone={tone} size={isNarrow(size) ? 11 : 12}>
          {say.emulated ? "+ window’s base" : `${say.layer(layer)} entry`}
        </Pill>
      )}
    </g>
  );
}
