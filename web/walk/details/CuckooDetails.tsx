import { type ReactElement, useCallback } from "react";
import type { Engine } from "../../engine/client.ts";
import type { Cuckoo } from "../../engine/generated.ts";
import { layerTones } from "../../stage/scene.ts";
import { useAnswer, useWalk } from "../context.ts";
import { Bits } from "./Bits.tsx";
import { type Fact, Facts } from "./Facts.tsx";

/** The slot that has the address's tag, and its entry's bits. */
export default function CuckooDetails({ event }: { event: Cuckoo }): ReactElement {
  const { say, inspect } = useWalk();
  const listings = useAnswer(useCallback((engine: Engine) => engine.list("slots"), []));
  const listing = listings?.[event.layer === "host" ? 1 : 0];
  const row = listing?.rows.find(({ current }) => current);
  const cells = row?.cells.map(
    (cell, column): Fact => [listing?.columns[column] ?? "", typeof cell === "string" ? cell : say.number(cell.value)],
  );
  const tone = layerTones[event.layer];
  return (
    <div className="details scrolls">
      <div className="neighbours">
        <p className="subheading">
          <strong className={tone}>{row ? "The slot with this tag" : "No slot has this tag"}</strong>
          <button type="button" className="link" onClick={() => inspect({ structure: "slots" })}>
            open all nine
          </button>
        </p>
        <Facts
          tone={tone}
          facts={[[say.space(say.input(event.layer)), say.number(event.input)], ...(cells?.slice(1, 5) ?? [])]}
        />
      </div>
      {row?.word && <Bits word={row.word} tone={tone} meaning="One of the slot’s eight entries." />}
    </div>
  );
}
