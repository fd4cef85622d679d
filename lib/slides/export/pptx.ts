import { toBase64 } from "@exodus/bytes/base64.js";
import Pptx from "pptxgenjs";
import { palettes } from "../../draw/palette.ts";
import { captionOf } from "../captions.ts";
import type { Look } from "../look.ts";
import { fitted } from "../slide/layout.ts";
import { captionBox } from "../slide/Slide.tsx";
import type { SlideData } from "../slide-data.ts";
import { legal, stillSize } from "./stills.ts";

/** A wide slide is 13⅓ inches across. */
const unitsPerInch = stillSize[0] / (40 / 3);

/** Each picture fills a slide. Its caption lies over it as text that can be edited, and is its notes too. */
export async function pptxOf(title: string, slides: SlideData[], look: Look, pngs: Uint8Array[]): Promise<Blob> {
  const deck = Object.assign(new Pptx(), { layout: "LAYOUT_WIDE", title, subject: "", author: "", company: "" });
  for (const [index, slide] of slides.entries()) {
    const data = `image/png;base64,${toBase64(pngs[index] as Uint8Array<ArrayBuffer>)}`;
    const [caption, box] = [legal(captionOf(slide, look.numbers)), captionBox(slide, look, stillSize)];
    const page = deck
      .addSlide()
      .addImage({ data, x: 0, y: 0, w: "100%", h: "100%", altText: caption })
      .addNotes(caption);
    if (!box) continue;
    const [x, y, w, h] = [box.x, box.y, box.width, box.height].map((units) => units / unitsPerInch);
    const fontSize = (fitted(caption, box, box.largest).size * 72) / unitsPerInch;
    const color = palettes[look.theme].plain.ink.slice(1);
    page.addText(caption, {
      x,
      y,
      w,
      h,
      fontSize,
      color,
      fontFace: "Arial",
      margin: 0,
      valign: slide.stop.ask ? "middle" : "top",
    });
  }
  return new Blob([(await deck.write({ outputType: "arraybuffer" })) as ArrayBuffer]);
}
