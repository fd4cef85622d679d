// Which counters are worth a place on the screen.
import type { Counters, LaneInfo } from "../engine/generated.ts";

/** Those that cannot move are left out: by a trial run if the program is short, and otherwise by the machine. */
export function countersShown({ host, emulated }: LaneInfo, moving: string[] | null = null): (keyof Counters)[] {
  const trips: (keyof Counters)[] = emulated ? ["signals"] : host ? ["vmExits"] : [];
  const possible: (keyof Counters)[] = ["references", "tlbMisses", "guestFaults", ...trips, "cycles"];
  return possible.filter((name) => name === "references" || (moving?.includes(name) ?? true));
}
