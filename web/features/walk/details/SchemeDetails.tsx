import type { ReactElement } from "react";
import type { SchemeEvent } from "../../../../lib/engine/events.ts";
import { displayOf } from "../../../../lib/schemes/registry.ts";
import { useListings } from "../../../state/answers.ts";
import { useNotation, useOverview, useSnapshot } from "../../../state/session.ts";
import { inspect } from "../../../state/walk.ts";
import { Bits } from "./Bits.tsx";
import { Facts } from "./Facts.tsx";
import { ProgramList } from "./ProgramList.tsx";

/** What a scheme has to show about one of its own steps. */
export function SchemeDetails({ event }: { event: SchemeEvent }): ReactElement {
  const [snapshot, { lane }, say] = [useSnapshot(), useOverview(), useNotation()];
  const { steps } = displayOf(lane);
  const listings = useListings(steps?.structure) ?? [];
  const details = steps?.details?.(event, { snapshot, lane, say, listings });
  if (!details) return <ProgramList />;
  const { title, tone, facts, failed, opens, word, wordMeaning = "" } = details;
  return (
    <div className={opens ? "details scrolls" : "details"}>
      <div className={opens && "neighbours"}>
        <p className="subheading">
          <strong className={tone}>{title}</strong>
          {opens && (
            <button type="button" className="link" onClick={() => inspect({ structure: opens[0] })}>
              {opens[1]}
            </button>
          )}
        </p>
        <Facts tone={failed ? "fault" : tone} facts={facts} />
      </div>
      {word && <Bits word={word} tone={tone} meaning={wordMeaning} />}
      {!opens && <ProgramList described={false} />}
    </div>
  );
}
