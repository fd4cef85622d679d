import { toBase64 } from "@exodus/bytes/base64.js";
import Pptx from "pptxgenjs";
import type { Still } from "./stills.ts";

/** Each picture fills a slide, and its caption is both its notes and its alternative text. */
export async function pptxOf(title: string, stills: Still[], pngs: Uint8Array[]): Promise<Blob> {
  const deck = Object.assign(new Pptx(), { layout: "LAYOUT_WIDE", title, subject: "", author: "", company: "" });
  for (const [index, { caption }] of stills.entries()) {
    const data = `image/png;base64,${toBase64(pngs[index] as Uint8Array<ArrayBuffer>)}`;
    deck.addSlide().addImage({ data, x: 0, y: 0, w: "100%", h: "100%", altText: caption }).addNotes(caption);
  }
  return new Blob([(await deck.write({ outputType: "arraybuffer" })) as ArrayBuffer]);
}
