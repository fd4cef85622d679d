/** What exported fonts keep: Latin with Vietnamese, Greek, Cyrillic, and the signs that captions use. */
const kept =
  "20-7e a0-ac ae-148 14a-1c3 1c5-21b 386-38a 38c 38e-3a1 3a3-3ce 400-45f 490-491 1ea0-1ef9 2010-2027 202f-203a 2070-2071 2074-208e 20ab-20ac 2122 2190-2199 21d0 21d2 21d4 2202 2205-2206 220f 2211-2212 221a 221e 222b 2248 2260 2264-2265 2295 25a0-25a1 25b2-25b3 25b6-25b7 25bc-25bd 25c0-25c1 25c6-25c7 25cb 25cf 2605-2606 26a0 2713 2717 27f5-27fa";

export const exportedBlocks = kept.split(" ").map((block): [first: number, last: number] => {
  const [first = 0, last = first] = block.split("-").map((code) => Number.parseInt(code, 16));
  return [first, last];
});

/** What to tell the author of text that those fonts cannot set. */
export function missingLetters(text: string): string | undefined {
  const isKept = (code = 0): boolean =>
    code < 0x20 || exportedBlocks.some(([first, last]) => code >= first && code <= last);
  const missing = [...new Set(text)].filter((letter) => !isKept(letter.codePointAt(0)));
  return missing.length > 0 ? `The fonts inside Pagewalk lack ${missing.slice(0, 8).join(" ")}.` : undefined;
}
