import type { ReactElement } from "react";
import type { TableRef } from "../../engine/generated.ts";
import { locationOf } from "../../engine/views.ts";
import type { Point } from "../geometry.ts";
import type { Rectangle } from "../motion.ts";
import { clipped, Label, textWidth } from "../parts/Label.tsx";
import { layerShapes, outline } from "../parts/Node.tsx";
import { Pressable } from "../parts/Pressable.tsx";
import type { Choice } from "../scene.ts";
import { canvas, isNarrow, layerTones, sameEntry, useScene } from "../scene.ts";
import type { PlacedBlock } from "./layout.ts";
import type { BlockWords } from "./words.ts";
import { blockWords } from "./words.ts";

const padding = 8;

/** A page, a frame, a zone or a fold. */
export function MemoryBlock({ placed, hasSeveral }: { placed: PlacedBlock; hasSeveral: boolean }): ReactElement {
  const scene = useScene();
  const { palette, say, size = canvas } = scene;
  const { block, space, group, opacity } = placed;
  const [x, y, width, height] = placed.at;
  const words = blockWords(block, space, scene, hasSeveral);
  const { title, note, detail, hollow } = words;
  const tone = space === "hVA" && group?.startsWith("window") && !hollow ? "shadow" : words.tone;
  const isNamed = block.content.is === "zone" || (block.content.is === "frame" && block.content.holds.is === "area");
  const name = [space === "gVA" && group, title, note, detail].filter(Boolean).join(", ");
  if (block.content.is === "fold") return <Fold placed={placed} words={words} name={name} />;

  const isSolid = block.lit && !hollow && block.content.is !== "zone" && block.rows < 2;
  const { ink, wash } = palette[tone];
  const tag = block.content.is === "frame" ? block.content.tag : null;
  const [middle, type] = [
    y + height / 2 - (detail && height > 40 ? 9 : 0),
    isNarrow(size) || width < 200 ? 11.5 : 12.5,
  ];
  const right = x + width - padding - (tag ? 20 : 0);
  const noteWidth = 0.92 * textWidth(note, type) + 6;
  const keepsTitle = isNamed || block.content.is !== "frame";
  // Where both do not fit, a frame keeps its use and a page its name.
  const fits = textWidth(title, type, true) + noteWidth < right - x - padding;
  const [hasTitle, hasNote] = [fits || keepsTitle, fits || !keepsTitle];
  const second = [hasTitle && !hasNote && note, detail].filter(Boolean).join(" · ");
  return (
    <g opacity={opacity} data-block={block.key} data-state={block.current ? "current" : block.lit ? "past" : undefined}>
      <Pressable choice={choiceFor(placed)} name={`${say.space(space)} ${name}`}>
        <rect
          x={x}
          y={y}
          width={width}
          height={height}
          fill={isSolid ? ink : hollow ? palette.card : wash}
          stroke={hollow || tone === "plain" ? palette.outline : ink}
          strokeWidth={block.lit || block.current ? 2 : 1}
          strokeDasharray={hollow ? "4 3" : undefined}
        />
      </Pressable>
      {block.content.is === "frame" && block.content.holds.is === "area" && <Cells at={placed.at} colour={ink} />}
      {(block.opened || block.current) && (
        <rect
          x={x - 2.5}
          y={y - 2.5}
          width={width + 5}
          height={height + 5}
          rx={3}
          fill="none"
          stroke={block.opened ? palette.plain.ink : palette[layerTones[block.current?.layer ?? "guest"]].ink}
          strokeWidth={2}
        />
      )}
      {hasTitle && (
        <Label
          at={[x + padding, middle]}
          anchor="start"
          size={type}
          tone={hollow ? "muted" : "plain"}
          inverse={isSolid}
          mono={!isNamed}
          bold
        >
          {clipped(title, width - padding - 2, type, true)}
        </Label>
      )}
      {hasNote && (
        <Label at={[right, middle]} anchor="end" size={type} tone={tone} inverse={isSolid} bold>
          {clipped(note, right - x, type)}
        </Label>
      )}
      {height > 40 && (
        <Label at={[x + padding, middle + 18]} anchor="start" size={11.5} inverse={isSolid}>
          {clipped(textWidth(second, 11.5) > width ? second.replace(/,? from .*/, "") : second, width - padding, 11.5)}
        </Label>
      )}
      {tag && <Tag at={[x + width - 14, middle]} owner={tag[0]} isOwn={tag[1]} />}
      {block.entry && !isNarrow(size) && scene.onChoose && (
        <EntryPort at={[x + width, y + height / 2]} entry={block.entry} name={title} />
      )}
    </g>
  );
}

function choiceFor({ block: { content, start }, space, group }: PlacedBlock): Choice {
  if (content.is === "pages")
    return content.single ? { page: start, rights: content.rights, process: group } : { open: start };
  return { [content.is === "zone" ? "open" : "frame"]: locationOf(space, start) } as Choice;
}

function Fold({
  placed: { block, space, at, opacity },
  words,
  name,
}: {
  placed: PlacedBlock;
  words: BlockWords;
  name: string;
}): ReactElement {
  const { palette } = useScene();
  const [x, y, width, height] = at;
  const next = block.content.is === "fold" && block.content.next;
  const text = words.note ? `… the ${words.note} is here` : words.title;
  const fitting = [text, words.note || text.replace(/ (of .*|unmapped)$/, "")].find(
    (text) => textWidth(text, 11) < width,
  );
  return (
    <g opacity={opacity} data-state={block.current ? "current" : undefined}>
      <Pressable choice={next ? { open: locationOf(space, next) } : undefined} name={`Open ${name}`} minor>
        <rect
          x={x}
          y={y}
          width={width}
          height={height}
          fill={block.current ? palette[words.tone].wash : palette.page}
          stroke={palette.line}
        />
      </Pressable>
      <Label at={[x + width / 2, y + height / 2]} size={11} tone={words.tone} bold={Boolean(words.note)}>
        {height < 12 ? "" : (fitting ?? "…")}
      </Label>
    </g>
  );
}

/** A ruler down one side, to say that its parts lie in order. */
function Cells({ at: [x, y, , height], colour }: { at: Rectangle; colour: string }): ReactElement {
  const ticks = Array.from({ length: 7 }, (_, above) => `M${x},${y + ((above + 1) * height) / 8}h5`);
  return <path d={ticks.join("")} stroke={colour} />;
}

function Tag({ at: [x, y], owner, isOwn }: { at: Point; owner: number; isOwn: boolean }): ReactElement {
  const { palette } = useScene();
  return (
    <g transform={`translate(${x},${y})`}>
      <path
        d={outline("diamond", 8.5)}
        fill={isOwn ? palette.tag.wash : palette.card}
        stroke={palette[isOwn ? "tag" : "muted"].ink}
      />
      <Label at={[0, 0]} size={11} tone={isOwn ? "tag" : "muted"} bold>
        {owner < 10 ? String(owner) : "?"}
      </Label>
    </g>
  );
}

/** The entry from which a ribbon starts. */
function EntryPort({ at: [x, y], entry, name }: { at: Point; entry: TableRef; name: string }): ReactElement {
  const { palette, say, selected } = useScene();
  const { ink } = palette[layerTones[entry.layer]];
  return (
    <Pressable choice={{ entry }} name={`${say.level(entry.layer, entry.level)} entry for ${name}`} minor>
      <rect x={x} y={y - 12} width={24} height={24} fill="transparent" />
      <path
        d={outline(layerShapes[entry.layer], 4)}
        transform={`translate(${x + 5},${y})`}
        fill={sameEntry(selected, entry) ? ink : palette.card}
        stroke={ink}
        strokeWidth={1.4}
      />
    </Pressable>
  );
}
