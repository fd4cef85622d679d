import type { ReactElement } from "react";
import type { Layer, TableRef } from "../../engine/generated.ts";
import { isFailure, type ReadStep } from "../attempt.ts";
import type { Point } from "../geometry.ts";
import type { ToneName } from "../palette.ts";
import { type Choice, layerTones, sameEntry, useScene } from "../scene.ts";
import { Label } from "./Label.tsx";
import { Pressable } from "./Pressable.tsx";

export type Shape = "square" | "circle" | "hexagon" | "diamond" | "pill";
export type NodeState = "idle" | "skipped" | "future" | "past" | "current";

export const layerShapes: Record<Layer, Shape> = {
  guest: "square",
  host: "circle",
  shadow: "hexagon",
  twin: "square",
  outer: "circle",
  folded: "hexagon",
};

export function outline(shape: Shape, r: number): string {
  const rounded = (w: number, h: number, corner: number): string => {
    const arc = (x: number, y: number): string => `A${corner},${corner} 0 0 1 ${x},${y}`;
    return `M${corner - w},${-h}H${w - corner}${arc(w, corner - h)}V${h - corner}${arc(w - corner, h)}H${corner - w}${arc(-w, h - corner)}V${corner - h}${arc(corner - w, -h)}Z`;
  };
  const [wide, tall] = [r * 1.12, r * 0.97];
  return {
    square: rounded(r, r, r / 4.5),
    circle: rounded(r, r, r),
    pill: rounded(r * 1.9, r, r),
    hexagon: `M${-wide},0L${-wide / 2},${-tall}H${wide / 2}L${wide},0L${wide / 2},${tall}H${-wide / 2}Z`,
    diamond: `M${-r * 1.2},0L0,${-r * 1.2}L${r * 1.2},0L0,${r * 1.2}Z`,
  }[shape];
}

interface Props {
  at: Point;
  radius: number;
  shape: Shape;
  tone: ToneName;
  state: NodeState;
  text: string;
  failed?: boolean;
  selected?: boolean;
}

export function Node({ at: [x, y], radius, shape, state, text, failed, selected, ...props }: Props): ReactElement {
  const { palette } = useScene();
  const lit = state === "past" || state === "current";
  const tone = lit ? (failed ? "fault" : props.tone) : "muted";
  const { ink, wash } = palette[tone];
  const fill = { idle: palette.card, future: palette.card, skipped: palette.plain.wash, past: wash, current: ink }[
    state
  ];
  return (
    <g transform={`translate(${x},${y})`} data-state={state}>
      {state === "current" && <path d={outline(shape, radius + 7)} fill={ink} opacity={0.18} />}
      {selected && <path d={outline(shape, radius + 5)} fill="none" stroke={palette.plain.ink} strokeWidth={2} />}
      <path
        d={outline(shape, radius)}
        fill={fill}
        stroke={lit ? ink : state === "future" ? palette.outline : palette.line}
        strokeWidth={1.8}
        strokeDasharray={state === "idle" ? "4 3" : undefined}
      />
      <Label at={[0, 0]} tone={tone} inverse={state === "current"} size={Math.min(14, Math.max(11, radius))} bold>
        {text}
      </Label>
      {failed && lit && (
        <g transform={`translate(${shape === "pill" ? radius * 1.7 : -radius},${-radius * 0.8})`}>
          <circle r={7.5} fill={ink} stroke={palette.card} strokeWidth={1.5} />
          <path d="M-3,-3L3,3M3,-3L-3,3" stroke={palette.card} strokeWidth={1.7} />
        </g>
      )}
    </g>
  );
}

interface EntryNodeProps {
  at: Point;
  radius: number;
  layer: Layer;
  level: number;
  read: ReadStep | undefined;
  /** For a node that the walk does not read: how it looks, and the entry that it stands for. */
  state?: NodeState;
  entry?: TableRef;
  text?: string;
}

/** A reference. Pressing it opens its entry or, if the walk is not there yet, goes to its step. */
export function EntryNode({ at, radius, layer, level, read, ...unread }: EntryNodeProps): ReactElement {
  const { say, selected } = useScene();
  const entry = read?.event.table ?? unread.entry;
  const choice: Choice | undefined = read?.phase === "future" ? { event: read.number } : entry && { entry };
  const reference = read?.reference === undefined ? "" : `Reference ${read.reference}: `;
  const name = `${say.level(layer, level)} entry`;
  // A screen reader must hear whatever the node shows.
  const place =
    reference || !unread.text || name.includes(unread.text)
      ? ""
      : `${Number(unread.text) ? "Place " : ""}${unread.text}: `;
  return (
    <Pressable choice={choice} name={`${reference}${place}${name}`}>
      <Node
        at={at}
        radius={radius}
        shape={layerShapes[layer]}
        tone={layerTones[layer]}
        state={read?.phase ?? unread.state ?? "idle"}
        text={String(read?.reference ?? unread.text ?? "")}
        failed={read && isFailure(read.event)}
        selected={sameEntry(selected, entry)}
      />
    </Pressable>
  );
}
