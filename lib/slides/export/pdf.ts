import PDFDocument from "pdfkit";
import drawSvg from "svg-to-pdfkit";
import { fontFiles } from "./fonts.ts";
import type { Still } from "./stills.ts";

/** PowerPoint's wide slide, in points. */
const [width, height] = [960, 540];

export function pdfOf(title: string, stills: Still[]): Promise<Blob> {
  const font = fontFiles.regular as unknown as string;
  const pdf = new PDFDocument({
    size: [width, height],
    autoFirstPage: false,
    font,
    info: { Title: title, Creator: "Pagewalk" },
  });
  for (const [name, file] of Object.entries(fontFiles)) pdf.registerFont(name, file);
  const fontCallback = (family: string, bold: boolean): string =>
    family.includes("Mono") ? "mono" : bold ? "bold" : "regular";
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  return new Promise((resolve, reject) => {
    pdf.on("data", (piece) => pieces.push(piece));
    pdf.on("end", () => resolve(new Blob(pieces)));
    pdf.on("error", reject);
    for (const { svg } of stills) drawSvg(pdf.addPage(), svg, 0, 0, { width, height, fontCallback });
    pdf.end();
  });
}
