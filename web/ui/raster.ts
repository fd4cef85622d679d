// SVG as pixels, by the browser's own drawing.
import { imageAddress } from "../../lib/slides/export/fonts.ts";
import { pngWidth } from "../../lib/slides/export/stills.ts";

export async function drawn(
  svg: string,
  width: number,
  canvas = new OffscreenCanvas(1, 1),
): Promise<OffscreenCanvasRenderingContext2D> {
  const image = Object.assign(new Image(), { src: imageAddress(svg) });
  await image.decode();
  Object.assign(canvas, { width, height: (width * image.height) / image.width });
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return context;
}

export async function png(svg: string): Promise<Uint8Array> {
  return new Uint8Array(await (await (await drawn(svg, pngWidth)).canvas.convertToBlob()).arrayBuffer());
}
