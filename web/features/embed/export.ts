import { zipSync } from "fflate";
import { refuse } from "../../../lib/engine/errors.ts";
import { type ExportHost, type ExportRequest, filesOf } from "../../../lib/slides/export/files.ts";
import { imageAddress } from "../../../lib/slides/export/fonts.ts";
import { pngWidth } from "../../../lib/slides/export/stills.ts";
import type { Walkthrough } from "../../../lib/slides/walkthrough.ts";
import { ownMarkup } from "../../state/own-page.ts";
import { download } from "../../ui/download.ts";

async function png(svg: string): Promise<Uint8Array> {
  const image = Object.assign(new Image(), { src: imageAddress(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(pngWidth, (pngWidth * image.height) / image.width);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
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
  const files = await filesOf(walkthrough, request, { png, singleFile, hasSystemFonts: true, warn });
  if (files.length === 1 && files[0]) return download(files[0].name, files[0], "application/octet-stream");
  const entries = await Promise.all(files.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())]));
  download(
    `${request.stem}-${request.format}.zip`,
    zipSync(Object.fromEntries(entries)) as BlobPart,
    "application/zip",
  );
}
