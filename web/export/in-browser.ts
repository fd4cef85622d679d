import { zipSync } from "fflate";
import { ownMarkup } from "../embed/own-markup.ts";
import { refuse } from "../engine/problems.ts";
import { download } from "../shell/download.ts";
import type { Walkthrough } from "../walkthrough/walkthrough.ts";
import { filesOf, type Means, type Order } from "./files.ts";
import { imageAddress } from "./fonts.ts";
import { pngWidth } from "./stills.ts";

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
export async function downloadExport(walkthrough: Walkthrough, order: Order, warn: Means["warn"]): Promise<void> {
  const files = await filesOf(walkthrough, order, { png, singleFile, hasSystemFonts: true, warn });
  if (files.length === 1 && files[0]) return download(files[0].name, files[0], "application/octet-stream");
  const entries = await Promise.all(files.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())]));
  download(`${order.stem}-${order.format}.zip`, zipSync(Object.fromEntries(entries)) as BlobPart, "application/zip");
}
