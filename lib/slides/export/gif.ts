import { applyPalette, GIFEncoder, quantize } from "gifenc";
import type { FilmFrame } from "./film.ts";

export interface Pixels {
  width: number;
  height: number;
  /** Red, green, blue and alpha. */
  data: Uint8Array | Uint8ClampedArray;
}

const unchanged = 255;

/** Each frame holds only the pixels that differ from the one before. It plays in a loop. */
export async function gifOf(frames: Iterable<FilmFrame>, draw: (svg: string) => Promise<Pixels>): Promise<Blob> {
  const gif = GIFEncoder();
  let before: Uint32Array | undefined;
  for (const { svg, milliseconds } of frames) {
    const { width, height, data } = await draw(svg);
    const now = new Uint32Array(data.buffer, data.byteOffset, width * height);
    const isSame = (pixel: number, place: number): boolean => pixel === before?.[place];
    const changed = now.filter((pixel, place) => !isSame(pixel, place));
    const colours = changed.length > 0 ? quantize(new Uint8Array(changed.buffer), unchanged) : [[0, 0, 0]];
    const indices = applyPalette(data, colours).map((index, place) =>
      isSame(now[place] ?? 0, place) ? unchanged : index,
    );
    const palette = Array.from({ length: unchanged + 1 }, (_, index) => colours[index] ?? [0, 0, 0]);
    gif.writeFrame(indices, width, height, {
      palette,
      delay: milliseconds,
      transparent: before !== undefined,
      transparentIndex: unchanged,
      dispose: 1,
    });
    before = now;
  }
  gif.finish();
  return new Blob([gif.bytes()]);
}
