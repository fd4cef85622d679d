// Where the parts of a slide go. They stay put from stop to stop.
import type { Panel } from "../look.ts";

export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Layout {
  picture: Area;
  counters?: Area;
  caption?: Area;
}

const captionSize = 26;
export const headingHeight = 30;
const [margin, gap, columnWidth, rowHeight, lineHeight] = [18, 12, 190, 70, 1.25];
/** Room is kept for this much caption. A longer one is set smaller. */
const usualLetters = 170;

export function layOut([width, height]: [number, number], panels: readonly Panel[], ownCounters: boolean): Layout {
  const picture = { x: margin, y: margin, width: width - 2 * margin, height: height - 2 * margin };
  const takeBottom = (wanted: number): Area => {
    picture.height -= wanted + gap;
    return { ...picture, y: picture.y + picture.height + gap, height: wanted };
  };
  const lines = Math.ceil((usualLetters * captionSize * 0.53) / picture.width);
  const captionHeight = Math.min(headingHeight + lines * captionSize * lineHeight, height * 0.36);
  const caption = panels.includes("caption") ? takeBottom(captionHeight) : undefined;
  if (!panels.includes("counters") || ownCounters) return { picture, caption };
  // The counters go wherever they leave the picture, which is twice as wide as high, the larger.
  if (picture.width - columnWidth - gap < 2 * (picture.height - rowHeight - gap) || !panels.includes("stage"))
    return { counters: takeBottom(rowHeight), picture, caption };
  picture.width -= columnWidth + gap;
  return { picture, caption, counters: { ...picture, x: picture.x + picture.width + gap, width: columnWidth } };
}

/** `count` equal parts, side by side or one above another. */
export function divided(area: Area, count: number, across: boolean, between = 8): Area[] {
  const [start, extent] = across ? (["x", "width"] as const) : (["y", "height"] as const);
  const size = (area[extent] - between * (count - 1)) / count;
  return Array.from({ length: count }, (_, before) => ({
    ...area,
    [start]: area[start] + before * (size + between),
    [extent]: size,
  }));
}

/** In ems. Pictures never measure the DOM. */
function widthOf(letter: string): number {
  if (letter >= "\u2e80") return 1;
  return /[ .,:;'’!|ijlI]/.test(letter) ? 0.29 : /[mwMW@%]/.test(letter) ? 0.92 : /[A-Z\d]/.test(letter) ? 0.68 : 0.57;
}

export function wrapped(text: string, ems: number): string[] {
  return text.split(/\r?\n/).flatMap((paragraph) => {
    const lines: string[] = [];
    let [line, used] = ["", 0];
    for (const letter of paragraph.replace(/\s+/g, " ").replace(/(?<=[VP]A) (?=\d)/g, "\u00a0")) {
      [line, used] = [line + letter, used + widthOf(letter)];
      if (used <= ems) continue;
      const end = line.lastIndexOf(" ") + 1 || line.length - letter.length;
      lines.push(line.slice(0, end).trim());
      line = line.slice(end);
      used = [...line].reduce((sum, kept) => sum + widthOf(kept), 0);
    }
    return line.trim() ? [...lines, line] : lines;
  });
}

/** The largest type in which the text fits. What does not fit even the smallest is cut. */
export function fitted(
  text: string,
  { width, height }: Area,
  largest = captionSize,
): { size: number; leading: number; lines: string[] } {
  for (let size = largest; ; size--) {
    const [lines, leading] = [wrapped(text.slice(0, 2000), width / size), size * lineHeight];
    const most = Math.max(1, Math.floor(height / leading + 0.01));
    if (lines.length <= most) return { size, leading, lines };
    if (size === 13)
      return { size, leading, lines: lines.slice(0, most).with(-1, `${lines[most - 1]?.slice(0, -2)}…`) };
  }
}
