// Which counters are worth a place on the screen.
import type { Counters, LaneInfo } from "../engine/generated.ts";

/** Those that cannot move are left out: by a trial run if the program is short, and otherwise by the machine. */
export function countersShown(lane: LaneInfo, moving: string[] | null = null): (keyof Counters)[] {
  const { host, emulated, cores, vms, frames, hostFrames } = lane;
  const isShort = Boolean(frames ?? hostFrames);
  const likely: Partial<Record<keyof Counters, boolean>> = {
    references: true,
    tlbMisses: true,
    guestFaults: true,
    signals: emulated,
    vmExits: host !== null && !emulated,
    cycles: true,
    evictions: isShort,
    swapOuts: isShort,
    ipis: cores > 1,
    pagesMerged: vms > 1,
    pagesCopied: false,
  };
  const possible = (Object.keys(likely) as (keyof Counters)[]).filter(
    (name) => name === "references" || (moving?.includes(name) ?? likely[name]),
  );
  // Where they do not all fit, what is special to this machine stays.
  const mostShown = possible.some((name) => /^(evictions|ipis|pages)/.test(name)) ? 4 : 5;
  const dispensable = ["cycles", "tlbMisses", "swapOuts", "guestFaults", "vmExits", "pagesMerged"];
  const dropped = dispensable.filter((name) => possible.some((own) => own === name));
  return possible.filter((name) => !dropped.slice(0, Math.max(0, possible.length - mostShown)).includes(name));
}
