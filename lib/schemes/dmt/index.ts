import type { EventsOf } from "../../engine/events.ts";
import type { SchemeDisplay } from "../display.ts";
import { DmtView } from "./DmtView.tsx";
import { teaDetails } from "./details.ts";
import { dmtSentence, tellFetch } from "./sentences.ts";

export const dmt: SchemeDisplay<EventsOf<"dmt">> = {
  View: DmtView,
  needsBlocks: true,
  reword: (event, say) => (event.kind === "entry-read" && event.teas > 0 ? tellFetch(event, say) : undefined),
  steps: {
    actor: ({ step }) => (step === "tea-change" || step === "tea-registers" ? "guest" : "hardware"),
    sentence: dmtSentence,
    structure: "dmt-register",
    details: teaDetails,
  },
};
