// Three address spaces side by side, with the routes of an access between them.
export const spaces = {
  top: 22,
  bottom: 292,
  guest: { left: 1, width: 140 },
  process: { left: 244, width: 266 },
  physical: { left: 699, width: 140 },
};

/** What lies within the emulator's own space. */
export const inside = { left: spaces.process.left + 6, width: spaces.process.width - 12 };
export const rows = { guestPage: 70, frame: 166, ramPage: 266 };
export const ramTop = 226;

export function middleOf({ left, width }: { left: number; width: number }): number {
  return left + width / 2;
}
