import { type ComponentProps, createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { captionOf } from "../captions.ts";
import type { Look } from "../look.ts";
import { Slide } from "../slide/Slide.tsx";
import type { SlideData } from "../slide-data.ts";

export const stillSize: [number, number] = [1280, 720];
export const pngWidth = 1920;

export interface Still {
  svg: string;
  caption: string;
}

/** XML cannot hold these, even escaped. Accents join their letters, which is how the fonts have them. */
export function legal(text: string): string {
  return text.normalize().replace(/(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");
}

export function stillOf(
  slide: SlideData,
  look: Look,
  more: Pick<ComponentProps<typeof Slide>, "motion" | "captionless"> = {},
): Still {
  const markup = renderToStaticMarkup(createElement(Slide, { slide, look, size: stillSize, still: true, ...more }));
  return { svg: legal(markup), caption: legal(captionOf(slide, look.numbers)) };
}
