// A walkthrough as files, for the page and the command alike.

import { refuse } from "../../engine/errors.ts";
import type { Source } from "../../scenario/source.ts";
import { withCarried } from "../carried.ts";
import type { Look } from "../look.ts";
import { type Choice, slidesOf, type Walkthrough } from "../walkthrough.ts";
import { framesOf } from "./film.ts";
import type { Format } from "./formats.ts";
import type { Pixels } from "./gif.ts";
import { missingLetters } from "./letters.ts";
import { legal, type Still, stillOf } from "./stills.ts";

export interface ExportRequest extends Choice {
  format: Format;
  /** Every file's name begins with this. */
  stem: string;
  look: Look;
}

/** What the page and the command each do in their own way. */
export interface ExportHost {
  png(svg: string): Promise<Uint8Array>;
  /** At the size of a still. */
  pixels(svg: string): Promise<Pixels>;
  singleFile(): Promise<string>;
  /** Without its memory image, if it has one. */
  shareable(source: Source): Promise<Source>;
  /** Whether `png` falls back on the computer's own fonts. */
  hasSystemFonts: boolean;
  warn(message: string, hint: string): unknown;
}

export async function filesOf(walkthrough: Walkthrough, request: ExportRequest, host: ExportHost): Promise<File[]> {
  const [{ format, stem, look }, title, slides] = [request, legal(walkthrough.title), await slidesOf(walkthrough)];
  if (format === "html") {
    const carried = { title: walkthrough.title, source: await host.shareable(walkthrough.source) };
    return [new File([await withCarried(await host.singleFile(), carried, slides, request)], `${stem}.html`)];
  }

  const stills = slides.map((slide) => stillOf(slide, look, { captionless: format === "pptx" }));
  const digits = Math.max(2, String(stills.length).length);
  const numbered = (index: number, ending: string): string =>
    `${stem}-${String(index + 1).padStart(digits, "0")}.${ending}`;
  if (format === "svg") return stills.map(({ svg }, index) => new File([svg], numbered(index, "svg")));

  const missing = (format === "pdf" || !host.hasSystemFonts) && missingLetters(stills.map(({ svg }) => svg).join(""));
  if (missing)
    await host.warn(missing, "Export SVG, or download PNG or PowerPoint from the page: those use your own fonts too.");
  if (format === "pdf") {
    const [snippet, { pdfOf }] = [beamerSnippet(stem, stills.length), await import("./pdf.ts")];
    return [new File([await pdfOf(title, stills)], `${stem}.pdf`), new File([snippet], `${stem}-beamer.tex`)];
  }
  if (format === "gif")
    return [new File([await (await import("./gif.ts")).gifOf(framesOf(slides, look, 8), host.pixels)], `${stem}.gif`)];
  const pngs: Uint8Array[] = [];
  for (const { svg } of stills) pngs.push(await host.png(svg));
  if (format === "pptx")
    return [new File([await (await import("./pptx.ts")).pptxOf(title, slides, look, pngs)], `${stem}.pptx`)];
  const pictures = pngs.map((png, index) => new File([png as Uint8Array<ArrayBuffer>], numbered(index, "png")));
  return format === "png" ? pictures : [new File([marpOf(title, stills, pictures)], `${stem}.md`), ...pictures];
}

function beamerSnippet(stem: string, pages: number): string {
  if (/[%#{}\\]/.test(stem))
    refuse(`TeX cannot include a file named "${stem}.pdf".`, "Choose a name without % # { } or \\.");
  const size = "width=\\textwidth,height=\\textheight,keepaspectratio";
  const overlays = Array.from(
    { length: pages },
    (_, before) => `  \\includegraphics<${before + 1}>[page=${before + 1},${size}]{\\detokenize{${stem}.pdf}}%\n`,
  );
  return `% One overlay for each stop. Use \\input on this file, in a Beamer talk.\n\\begin{frame}[plain]\n  \\centering\n${overlays.join("")}\\end{frame}\n`;
}

function marpOf(title: string, stills: Still[], pictures: File[]): string {
  // On one line and behind a number, a caption can be taken for no directive.
  const slides = stills.map(({ caption }, index) => {
    const note = caption.replace(/\s+/g, " ").replace(/-(?=-)/g, "- ");
    return `![bg contain](<${encodeURIComponent(pictures[index]?.name ?? "")}>)\n\n<!-- ${index + 1}. ${note} -->\n`;
  });
  return `---\nmarp: true\ntitle: ${JSON.stringify(title)}\n---\n\n${slides.join("\n---\n\n")}`;
}
