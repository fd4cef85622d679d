// What the pictures of several VMs and of a migration say, in the picture and in their text equivalents.
import type { HostFrame, MigrationView, Round, VmPages } from "../../engine/generated.ts";
import { compactText, counted, countText } from "../../engine/quantities.ts";
import { pageNameText } from "../../text/memory.ts";
import type { Notation } from "../../text/notation.ts";
import type { TextTable } from "../scene.ts";

export function frameWord({ word }: HostFrame, say: Notation): string {
  return word ? `holds ${say.number(word)}` : "all zeros";
}

export function frameNote({ sharers, tag }: HostFrame): string {
  return sharers ? (sharers > 1 ? `shared × ${countText(sharers)}` : "was shared") : tag ? `tag ${tag}` : "";
}

export function vmText({ name, pages }: VmPages, say: Notation): TextTable {
  return {
    title: `VM “${name}”`,
    columns: ["process", "page", say.space("gPA"), "frame", "what is there"],
    rows: pages.map(({ process, name, address, guestPhysical, frame }) => [
      process ?? "",
      name ? pageNameText(name, say) : say.number(address),
      say.number(guestPhysical),
      frame ? say.address("hPA", frame.address) : "none",
      frame ? [frameWord(frame, say), frameNote(frame), !frame.writable && "read-only"].filter(Boolean).join(", ") : "",
    ]),
  };
}

export function roundName({ phase, number }: Round): string {
  return { start: "Start", round: `Round ${number}`, finish: "Finish" }[phase];
}

export function cyclesText(cycles: number): string {
  return `${compactText(cycles, 1e5, 3)} cycles`;
}

/** Whether the rounds shrink, and what that means for the guest. */
export function verdictOn({ rounds, logging, downtime }: MigrationView): { text: string[]; isGood: boolean } {
  const [before, latest] = [rounds.at(-2), rounds.at(-1)];
  const shrinks = !before || !latest || latest.pages === 0 || latest.pages < 0.9 * before.pages;
  if (!logging)
    return {
      text: [
        `Downtime: ${cyclesText(latest?.copyCycles ?? 0)}.`,
        `In all, ${counted(
          rounds.reduce((sum, { pages }) => sum + pages, 0),
          "page",
        )} were copied.`,
      ],
      isGood: shrinks,
    };
  const trend = !before
    ? "The guest runs on, and writes."
    : shrinks
      ? "The rounds shrink."
      : "The rounds do not shrink: the guest writes too fast.";
  const outlook =
    shrinks || !latest
      ? `To finish now would stop it for ${cyclesText(downtime)}.`
      : `It dirtied ${counted(latest.pages, "page")} in ${cyclesText(latest.guestCycles)}. Copying took ${compactText(latest.copyCycles, 1e5, 3)}.`;
  return { text: [trend, outlook], isGood: shrinks };
}

export function roundsText(migration: MigrationView): TextTable {
  return {
    title: `Live migration. ${verdictOn(migration).text.join(" ")}`,
    columns: ["round", "pages copied", "copying takes", "the guest ran before it"],
    rows: migration.rounds.map((round) => [
      roundName(round),
      countText(round.pages),
      cyclesText(round.copyCycles),
      cyclesText(round.guestCycles),
    ]),
  };
}
