import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  QUALITY_HIGH,
  WebMOutputFormat,
} from "mediabunny";
import { refuse } from "../../../lib/engine/errors.ts";
import type { ExportRequest } from "../../../lib/slides/export/files.ts";
import { framesOf } from "../../../lib/slides/export/film.ts";
import { stillSize } from "../../../lib/slides/export/stills.ts";
import type { Walkthrough } from "../../../lib/slides/walkthrough.ts";
import { slidesOf } from "../../../lib/slides/walkthrough.ts";
import { download } from "../../ui/download.ts";
import { drawn } from "../../ui/raster.ts";

/** MP4 if this browser can encode H.264, which slide tools prefer, and otherwise WebM. */
export async function downloadVideo(
  walkthrough: Walkthrough,
  { stem, look }: Omit<ExportRequest, "format">,
): Promise<void> {
  const canvas = new OffscreenCanvas(...stillSize);
  const codec =
    (await getFirstEncodableVideoCodec(["avc", "vp9", "vp8"], { width: canvas.width, height: canvas.height })) ??
    refuse("This browser cannot encode a video.", "Download the GIF instead.");
  const output = new Output({
    format: codec === "avc" ? new Mp4OutputFormat() : new WebMOutputFormat(),
    target: new BufferTarget(),
  });
  const source = new CanvasSource(canvas, { codec, bitrate: QUALITY_HIGH });
  output.addVideoTrack(source);
  await output.start();
  let seconds = 0;
  for (const { svg, milliseconds } of framesOf(await slidesOf(walkthrough), look, 16)) {
    await drawn(svg, canvas.width, canvas);
    // Players seek badly in frames that last for seconds.
    const repeats = Math.ceil(milliseconds / 500);
    for (let repeat = 0; repeat < repeats; repeat++, seconds += milliseconds / 1000 / repeats)
      await source.add(seconds, milliseconds / 1000 / repeats);
  }
  await output.finalize();
  download(stem + output.format.fileExtension, output.target.buffer as ArrayBuffer, output.format.mimeType);
}
