/** The blocks that exported fonts keep: Latin, Greek, Cyrillic, and the signs that captions use. */
export const exportedBlocks: [first: number, last: number][] = [
  [0x20, 0x17f],
  [0x386, 0x3ce],
  [0x400, 0x45f],
  [0x2010, 0x203a],
  [0x2070, 0x2089],
  [0x2190, 0x2194],
  [0x2212, 0x2212],
  [0x2248, 0x2248],
  [0x2260, 0x2265],
  [0x25a0, 0x25cf],
  [0x2713, 0x2717],
];

/** What to tell the author of text that those fonts cannot set. */
export function missingLetters(text: string): string | undefined {
  const isKept = (code = 0): boolean =>
    code < 0x20 || exportedBlocks.some(([first, last]) => code >= first && code <= last);
  const missing = [...new Set(text)].filter((letter) => !isKept(letter.codePointAt(0)));
  return missing.length > 0 ? `The fonts inside Pagewalk lack ${missing.slice(0, 8).join(" ")}.` : undefined;
}
