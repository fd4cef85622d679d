import { createElement } from "react";
import { prerender } from "react-dom/static";
import { captionOf } from "../walkthrough/captions.ts";
import type { Frame } from "../walkthrough/frames.ts";
import type { Look } from "../walkthrough/look.ts";
import { Slide } from "../walkthrough/slide/Slide.tsx";

const stillSize: [number, number] = [1280, 720];
export const pngWidth = 1920;

export interface Still {
  svg: string;
  caption: string;
}

/** XML cannot hold these, even escaped. */
export function legal(text: string): string {
  return text.replace(/(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");
}

export async function stillOf(frame: Frame, look: Look): Promise<Still> {
  const { prelude } = await prerender(createElement(Slide, { frame, look, size: stillSize, still: true }));
  return { svg: legal(await new Response(prelude).text()), caption: legal(captionOf(frame, look.numbers)) };
}
