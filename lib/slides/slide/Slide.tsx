import type { ReactElement } from "react";
import { palettes } from "../../draw/palette.ts";
import { Label } from "../../draw/parts/Label.tsx";
import { SceneContext } from "../../draw/scene.ts";
import { notationFor } from "../../text/notation.ts";
import { arithmeticOf, captionOf, headingOf } from "../captions.ts";
import type { Look } from "../look.ts";
import type { SlideData } from "../slide-data.ts";
import { CounterTiles } from "./CounterTiles.tsx";
import { LaneRows } from "./LaneRows.tsx";
import { ListingRows } from "./ListingRows.tsx";
import { type Area, fitted, headingHeight, layOut } from "./layout.ts";
import { FittedStage, StagePair } from "./Stages.tsx";

interface Props {
  slide: SlideData;
  look: Look;
  size: [width: number, height: number];
  /** For a file: nothing moves, and nothing depends on the page around it. */
  still?: boolean;
  /** The stop before, and how far this one has come from it. */
  motion?: { from?: SlideData; time: number };
  /** Its place is kept free, for a caption that is real text. */
  captionless?: boolean;
}

/** One stop, as the embed, the presenter and every exported still show it. */
export function Slide({
  slide,
  look: { panels, theme, numbers },
  size,
  still,
  motion,
  captionless,
}: Props): ReactElement {
  const { stop, shots, listing } = slide;
  const [palette, said] = [palettes[theme], captionOf(slide, numbers)];
  const { picture, counters, caption } = layOut(size, stop.ask ? [] : panels, Boolean(stop.compare || stop.beside));
  const motions = shots.map((_, side) => motion && { from: motion.from?.shots[side]?.data, time: motion.time });
  const counted = panels.includes("counters");
  return (
    <svg
      xmlns="http://www.w3.org/2000/svg"
      viewBox={`0 0 ${size.join(" ")}`}
      width={size[0]}
      height={size[1]}
      role="img"
      aria-label={said}
    >
      <rect width={size[0]} height={size[1]} fill={palette.card} />
      <SceneContext value={{ ...shots[0], say: notationFor(shots[0].lane, numbers), palette, still }}>
        {stop.ask && !captionless && <Question text={said} size={size} />}
        {!stop.ask &&
          panels.includes("stage") &&
          (stop.compare ? (
            <LaneRows shots={shots} area={picture} counted={counted} />
          ) : stop.beside ? (
            <StagePair shots={shots} motions={motions} area={picture} numbers={numbers} counted={counted} />
          ) : listing ? (
            <ListingRows listing={listing} area={picture} />
          ) : (
            <FittedStage shot={shots[0]} motion={motions[0]} area={picture} numbers={numbers} />
          ))}
        {counters && <CounterTiles area={counters} />}
        {caption && (
          <Caption
            area={caption}
            heading={headingOf(slide)}
            arithmetic={arithmeticOf(slide, numbers)}
            text={captionless ? "" : said}
          />
        )}
      </SceneContext>
    </svg>
  );
}

/** Where the words of a slide go, and their largest type. None if it shows no caption. */
export function captionBox(
  { stop }: SlideData,
  { panels }: Look,
  size: Props["size"],
): (Area & { largest?: number }) | undefined {
  if (stop.ask) return questionBox(size);
  const { caption } = layOut(size, panels, Boolean(stop.compare || stop.beside));
  return caption && { ...caption, y: caption.y + headingHeight, height: caption.height - headingHeight };
}

function questionBox([width, height]: Props["size"]): Area & { largest: number } {
  return { x: width * 0.1, y: height * 0.175, width: width * 0.8, height: height * 0.65, largest: 44 };
}

/** Alone on its slide, since the picture and the counters would give the answer away. */
function Question({ text, size: [width, height] }: { text: string; size: Props["size"] }): ReactElement {
  const box = questionBox([width, height]);
  const { size, leading, lines } = fitted(text, box, box.largest);
  return (
    <g>
      {[...lines.entries()].map(([row, line]) => (
        <Label
          key={row}
          at={[box.x, height / 2 + (row + 0.5 - lines.length / 2) * leading * 1.2]}
          anchor="start"
          size={size}
          tone="plain"
        >
          {line}
        </Label>
      ))}
    </g>
  );
}

function Caption({
  area,
  heading,
  arithmetic,
  text,
}: {
  area: Area;
  heading: string;
  arithmetic: string;
  text: string;
}): ReactElement {
  const { x, y, width } = area;
  const { size, leading, lines } = fitted(text, { ...area, height: area.height - headingHeight });
  return (
    <g>
      <Label at={[x, y + 12]} anchor="start" size={18} fit={arithmetic ? width * 0.42 : width} bold>
        {heading}
      </Label>
      <Label at={[x + width, y + 12]} anchor="end" size={20} fit={width * 0.56} tone="plain" mono>
        {arithmetic}
      </Label>
      {[...lines.entries()].map(([row, line]) => (
        <Label key={row} at={[x, y + headingHeight + (row + 0.5) * leading]} anchor="start" size={size} tone="plain">
          {line}
        </Label>
      ))}
    </g>
  );
}
