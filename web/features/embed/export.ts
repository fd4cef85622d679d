import { zipSync } from "fflate";
import { refuse } from "../../../lib/engine/errors.ts";
import { type ExportHost, type ExportRequest, filesOf } from "../../../lib/slides/export/files.ts";
import type { Pixels } from "../../../lib/slides/export/gif.ts";
import { stillSize } from "../../../lib/slides/export/stills.ts";
import type { Walkthrough } from "../../../lib/slides/walkthrough.ts";
import { ownMarkup } from "../../state/own-page.ts";
import { withoutImage } from "../../state/sharing.ts";
import { download } from "../../ui/download.ts";
import { drawn, png } from "../../ui/raster.ts";

async function pixels(svg: string): Promise<Pixels> {
  return (await drawn(svg, stillSize[0])).getImageData(0, 0, ...stillSize);
}

async function singleFile(): Promise<string> {
  if (ownMarkup) return ownMarkup;
  const response = await fetch("pagewalk.html").catch(() => undefined);
  if (!response?.ok)
    refuse("pagewalk.html could not be fetched.", "Check the connection, and that the host has every file of dist/.");
  return response.text();
}

/** Several files come as one zip. */
export async function downloadExport(
  walkthrough: Walkthrough,
  request: ExportRequest,
  warn: ExportHost["warn"],
): Promise<void> {
  const files = await filesOf(walkthrough, request, {
    png,
    pixels,
    singleFile,
    shareable: withoutImage,
    hasSystemFonts: true,
    warn,
  });
  if (files.length === 1 && files[0]) return download(files[0].name, files[0], "application/octet-stream");
  const entries = await Promise.all(files.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())]));
  download(
    `${request.stem}-${request.format}.zip`,
    zipSync(Object.fromEntries(entries)) as BlobPart,
    "application/zip",
  );
}
