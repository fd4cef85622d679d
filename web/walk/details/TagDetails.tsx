import { type ReactElement, useCallback } from "react";
import type { Engine } from "../../engine/client.ts";
import type { TagCheck } from "../../engine/generated.ts";
import { readsTag, tagPasses } from "../../narration/policies.ts";
import { useAnswer, useWalk } from "../context.ts";
import { Bits } from "./Bits.tsx";
import { type Fact, Facts } from "./Facts.tsx";

const verdicts = {
  match: "the VM’s own",
  mismatch: "not the VM’s",
  partial: "not all the VM’s",
  device: "in the I/O range",
  beyond: "beyond the tag array",
};

/** One tag check: the frame, where its tag is, the two tags, and the verdict. */
export function TagDetails({ check }: { check: TagCheck }): ReactElement {
  const { snapshot, overview, say, inspect } = useWalk();
  const listings = useAnswer(useCallback((engine: Engine) => engine.list("tag"), []));
  const word = listings?.[0]?.rows.find((row) => row.current)?.word;
  const read = readsTag(check);
  const hidden = overview.lane.options.checks === "overlapped" && check.verdict === "match";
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
  return (
    <div className="details scrolls">
      <div className="neighbours">
        <p className="subheading">
          <strong className="tag">Tag check</strong>
          <button type="button" className="link" onClick={() => inspect({ structure: "tag" })}>
            open the tags
          </button>
        </p>
        <Facts tone={tagPasses(check) ? "tag" : "fault"} facts={facts} />
      </div>
      {read && word && <Bits word={word} tone="tag" meaning="One 32-bit tag per host frame." />}
    </div>
  );
}
