// A walkthrough as moving pictures, drawn by the function that draws its stills.

import type { Look } from "../look.ts";
import type { SlideData } from "../slide-data.ts";
import { stillOf } from "./stills.ts";

export interface FilmFrame {
  svg: string;
  milliseconds: number;
}

const moveMilliseconds = 640;
/** A long walkthrough gets fewer frames for each move, so that it has about this many in all. */
const usualFrames = 240;

/** `perMove` is the most frames that one move has. */
export function* framesOf(slides: SlideData[], look: Look, perMove: number): Generator<FilmFrame> {
  const count = Math.min(perMove, Math.max(2, Math.floor((usualFrames * perMove) / 8 / slides.length)));
  for (const [index, slide] of slides.entries()) {
    const [from, { svg, caption }] = [slides[index - 1], stillOf(slide, look)];
    let waited = 0;
    for (let frame = 1; from && frame < count; frame++) {
      const moving = stillOf(slide, look, { motion: { from, time: frame / count } }).svg;
      if (moving === svg) waited += moveMilliseconds / count;
      else yield { svg: moving, milliseconds: moveMilliseconds / count };
    }
    // Long enough to read the caption, at some 200 words a minute.
    yield { svg, milliseconds: waited + Math.max(1500, 50 * caption.length) };
  }
}
