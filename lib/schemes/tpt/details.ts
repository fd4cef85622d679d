import type { TagCheck } from "../../engine/generated.ts";
import type { DetailsContext, Fact, StepDetails } from "../display.ts";
import { readsTag, tagPasses } from "./sentences.ts";

const verdicts = {
  match: "the VM’s own",
  mismatch: "not the VM’s",
  partial: "not all the VM’s",
  device: "in the I/O range",
  beyond: "beyond the tag array",
};

/** One tag check: the frame, where its tag is, the two tags, and the verdict. */
export function tagDetails(check: TagCheck, { snapshot, lane, say, listings }: DetailsContext): StepDetails {
  const read = readsTag(check);
  const hidden = lane.options.checks === "overlapped" && check.verdict === "match";
  const facts: (Fact | false)[] = [
    ["address checked", say.address("hPA", check.physical)],
    ["its frame", say.number(check.frame)],
    read && ["tag_base", say.number(snapshot.registers.tagBase ?? 0)],
    read && ["+ frame × 4", say.number(check.tagAddress)],
    read && ["the frame’s tag", String(check.owner)],
    ["the VM’s tag", String(check.vm)],
    read && ["the tag is read", hidden ? `beside the ${check.serves === null ? "data" : "entry"}` : "by itself"],
    ["verdict", verdicts[check.verdict]],
  ];
  const word = read ? listings[0]?.rows.find((row) => row.current)?.word : undefined;
  return {
    title: "Tag check",
    tone: "tag",
    facts,
    failed: !tagPasses(check),
    opens: ["tag", "open the tags"],
    word,
    wordMeaning: "One 32-bit tag per host frame.",
  };
}
