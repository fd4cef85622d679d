// What the picture of short memory says, in the picture and in its text equivalent.

import type { EventOf } from "../../engine/events.ts";
import type { FramePlace, FramePool, PageLabel, Snapshot } from "../../engine/generated.ts";
import { counted, countText, shortened } from "../../engine/quantities.ts";
import { pageNameText } from "../../text/memory.ts";
import type { Notation } from "../../text/notation.ts";
import type { TextTable } from "../scene.ts";

/** Each page's name in a few letters, as a reference string has it: its number, after whatever else tells it apart. */
export function shortNames(pages: PageLabel[], offsetBits: number): string[] {
  const numberOf = (address: string): bigint => BigInt(address) >> BigInt(offsetBits);
  const isLow = pages.every(({ address }) => numberOf(address) < 1000n);
  const initials = (names: (string | null | undefined)[]): string[] => {
    const distinct = [...new Set(names)];
    const letters = distinct.map((name) => [...(name ?? "?")][0]);
    const letterOf = (index: number): string =>
      new Set(letters).size === distinct.length ? String(letters[index]) : String.fromCharCode(97 + (index % 26));
    return names.map((name) => (distinct.length > 1 ? letterOf(distinct.indexOf(name)) : ""));
  };
  const processes = initials(pages.map(({ process }) => process));
  const regions = initials(pages.map(({ name }) => (isLow ? "" : name?.region)));
  return pages.map(({ address, name }, index) => {
    const number = numberOf(isLow || !name ? address : name.offset);
    return `${processes[index]}${regions[index]}${number < 1000n ? number : `…${number % 100n}`}`;
  });
}

export function poolTitle({ byHost, capacity, ballooned, policy }: FramePool, say: Notation): string {
  const owner = say.virtualized ? (byHost ? "Host: " : "Guest: ") : "";
  return `${owner}${counted(capacity, "frame")}, ${policy}${ballooned > 0 ? `, ${countText(ballooned)} more in the balloon` : ""}`;
}

export function pageText({ address, name, process }: PageLabel, hasSeveral: boolean, say: Notation): string {
  const isTraced = !name || name.region.startsWith("traced ");
  const own = isTraced ? say.number(address) : pageNameText(name, say, 7);
  return hasSeveral && process ? `${shortened(process, 7)} ${own}` : own;
}

/** The figure by which the policy ranks a page. */
export function rankText({ time, frame }: FramePlace, { policy, now }: FramePool): string {
  if (!frame) return "";
  if (policy === "OPT") return time === null ? "never needed again" : `needed in ${counted(time - now, "use")}`;
  if (time === null) return "";
  return `${policy === "FIFO" ? "came" : "used"} ${time >= now ? "just now" : `${counted(now - time, "use")} ago`}`;
}

/** What this step does to a frame of the pool, if it is one of replacement. */
export function currentPaging(
  { events, position, firstEvent }: Snapshot,
  { byHost }: FramePool,
): EventOf<"paging"> | undefined {
  const past = events.slice(0, position.event - firstEvent + 1);
  const latest = past.findLast((event) => ["paging", "tlb-lookup"].includes(event.kind));
  return latest?.kind === "paging" && latest.byHost === byHost ? latest : undefined;
}

export function framesText(pool: FramePool, offsetBits: number, say: Notation): TextTable[] {
  const names = shortNames(pool.pages, offsetBits);
  const nameOf = (page: number | null): string => names[page ?? -1] ?? "";
  const frames: TextTable = {
    title: poolTitle(pool, say),
    columns: ["frame", "page", "bits", "for the policy"],
    rows: pool.places.map((place) => [
      String(place.number),
      place.frame ? nameOf(place.page) : "free",
      [place.accessed && "accessed", place.dirty && "dirty"].filter(Boolean).join(", "),
      pool.policy === "clock" && place.number === pool.hand ? "the hand is here" : rankText(place, pool),
    ]),
  };
  const uses: TextTable = {
    title: `Uses so far. On ${pool.byHost ? "the host’s " : ""}disk: ${pool.disk.map(({ page }) => nameOf(page)).join(", ") || "nothing"}`,
    columns: ["use", "page", "result", "frames hold"],
    rows: pool.uses.map(({ number, page, fault, held }) => [
      String(number),
      nameOf(page),
      fault === null ? "under way" : fault ? "fault" : "hit",
      held.map((page) => nameOf(page) || "none").join(", "),
    ]),
  };
  return [frames, uses];
}
