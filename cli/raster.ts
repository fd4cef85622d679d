// SVG as pixels, with the fonts that the command carries.
import { fromBase64 } from "@exodus/bytes/base64.js";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import resvg from "@resvg/resvg-wasm/index_bg.wasm?base64";
import { fontFiles } from "../lib/slides/export/fonts.ts";
import { pngWidth } from "../lib/slides/export/stills.ts";

let rasterizer: Promise<void> | undefined;

export async function drawn<T>(
  svg: string,
  width: number,
  take: (image: ReturnType<InstanceType<typeof Resvg>["render"]>) => T,
): Promise<T> {
  rasterizer ??= initWasm(fromBase64(resvg));
  await rasterizer;
  const drawing = new Resvg(svg, {
    font: { fontBuffers: Object.values(fontFiles) },
    fitTo: { mode: "width", value: width },
  });
  const image = drawing.render();
  const taken = take(image);
  for (const held of [image, drawing]) held.free();
  return taken;
}

export function png(svg: string): Promise<Uint8Array> {
  return drawn(svg, pngWidth, (image) => image.asPng());
}
