import type { EmulatorStep } from "../../engine/generated.ts";
import type { Notation } from "../../text/notation.ts";
import type { DetailsContext, Fact, StepDetails } from "../display.ts";

function factsOf(event: EmulatorStep, say: Notation): [title: string, facts: Fact[]] | undefined {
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
export function addressDetails(event: EmulatorStep, { say }: DetailsContext): StepDetails | undefined {
  const [title, facts] = factsOf(event, say) ?? [];
  return title && facts ? { title, tone: "shadow", facts } : undefined;
}
