import { max, sum } from "d3-array";
import type { ReactElement } from "react";
import { Label } from "../../draw/parts/Label.tsx";
import { canvas, layerTones, useScene } from "../../draw/scene.ts";
import type { Span } from "../../engine/generated.ts";
import { countText } from "../../engine/quantities.ts";

const [left, right] = [96, canvas.width - 56];

/** One walk in time: its prefetches, its references, and the same references unaided. `spans` is null without data caches. */
export function Overlap({ spans, top }: { spans: Span[] | null; top: number }): ReactElement {
  const { palette } = useScene();
  const height = canvas.height - top;
  if (!spans)
    return (
      <g>
        <rect y={top} width={canvas.width} height={height} rx={8} fill={palette.muted.wash} />
        <Label at={[canvas.width / 2, top + height / 2 - 12]} tone="plain" size={14} bold>
          This machine has no data caches, so a prefetch saves nothing.
        </Label>
        <Label at={[canvas.width / 2, top + height / 2 + 12]}>
          For the timeline, choose the preset xeon-6138 under Machine.
        </Label>
      </g>
    );
  const [prefetches, reads] = [spans.filter(({ prefetch }) => prefetch), spans.filter(({ prefetch }) => !prefetch)];
  const unaided = reads.map((read, before): Span => {
    const earlier = sum(reads.slice(0, before), ({ hidden }) => hidden);
    return { ...read, start: read.start + earlier, end: read.end + earlier + read.hidden };
  });
  const scale = (right - left) / Math.max(1, max([...prefetches, ...unaided], ({ end }) => end) ?? 0);
  const row = height / 3;
  const bar = ({ layer, start, end }: Span, y: number, thickness: number, fill: "ink" | "wash"): ReactElement => {
    const tone = palette[layerTones[layer ?? "guest"]];
    return (
      <rect
        x={left + start * scale}
        y={y - thickness / 2}
        width={Math.max(1.5, (end - start) * scale - 1)}
        height={thickness}
        rx={2}
        fill={tone[fill]}
        stroke={fill === "wash" ? tone.ink : undefined}
      />
    );
  };
  const lanes = [...new Set(prefetches.map(({ layer, level }) => `${layer}${level}`))];
  return (
    <g>
      {["prefetches", "the walk", "without them"].map((name, position) => (
        <g key={name}>
          <rect y={top + position * row + 1} width={canvas.width} height={row - 2} rx={6} fill={palette.muted.wash} />
          <Label at={[8, top + (position + 0.5) * row]} anchor="start" size={12.5}>
            {name}
          </Label>
        </g>
      ))}
      {[...prefetches.entries()].map(([number, span]) => {
        const pitch = (row - 6) / Math.max(2, lanes.length);
        return (
          <g key={number}>
            {bar(span, top + 3 + (lanes.indexOf(`${span.layer}${span.level}`) + 0.5) * pitch, pitch - 2, "ink")}
          </g>
        );
      })}
      {[reads, unaided].map((walk, position) => {
        const [y, isReal] = [top + (position + 1.5) * row, walk === reads];
        return (
          <g key={y}>
            {[...walk.entries()].map(([number, span]) => (
              <g key={number}>
                {bar(span, y, row - 12, isReal ? "ink" : "wash")}
                {(span.end - span.start) * scale > 19 && (
                  <Label
                    at={[left + ((span.start + span.end) / 2) * scale, y]}
                    tone={layerTones[span.layer ?? "guest"]}
                    inverse={isReal}
                    size={12}
                    bold
                  >{`${number + 1}`}</Label>
                )}
              </g>
            ))}
            <Label at={[canvas.width - 6, y]} anchor="end" tone="plain" fit={48} bold>
              {countText(walk.at(-1)?.end ?? 0)}
            </Label>
          </g>
        );
      })}
      <Label at={[canvas.width - 6, top + row / 2]} anchor="end" size={12.5}>
        cycles
      </Label>
    </g>
  );
}
