import type { ReactElement } from "react";
import type { Emulation } from "../../engine/generated.ts";
import type { Notation } from "../../narration/notation.ts";
import { useWalk } from "../context.ts";
import { type Fact, Facts } from "./Facts.tsx";
import { ProgramList } from "./ProgramList.tsx";

function factsOf(event: Emulation, say: Notation): [title: string, facts: Fact[]] | undefined {
  const number = (value: string | number | null): string => (value === null ? "none" : say.number(value));
  switch (event.step) {
    case "rebase":
      return [
        "The addition",
        [
          ["base", number(event.base)],
          ["+ gVA", number(event.address)],
          ["= hVA", number(event.sum)],
        ],
      ];
    case "soft-lookup":
      return [
        "Software TLB",
        [
          ["gVA", number(event.address)],
          ["page mod entries", number(event.index)],
          ["hVA", number(event.found)],
        ],
      ];
    case "mmt":
      return [
        "Memory mapping table",
        [
          ["gPA", number(event.address)],
          ["hVA", number(event.found)],
        ],
      ];
    case "mmap":
      return [
        "The new mapping",
        [
          ["hVA", number(event.page)],
          ["page of guest RAM", number(event.filePage)],
          ["hPA", number(event.frame)],
        ],
      ];
    default:
      return undefined;
  }
}

/** The addresses that go into an emulator's step, and the one that comes out. */
export function EmulationDetails({ event }: { event: Emulation }): ReactElement {
  const [title, facts] = factsOf(event, useWalk().say) ?? [];
  if (!facts) return <ProgramList />;
  return (
    <div className="details">
      <div>
        <p className="subheading">
          <strong className="shadow">{title}</strong>
        </p>
        <Facts tone="shadow" facts={facts} />
      </div>
      <ProgramList described={false} />
    </div>
  );
}
