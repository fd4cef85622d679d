import type { EventsOf } from "../../engine/events.ts";
import { referencesIn } from "../../engine/events.ts";
import type { SchemeDisplay } from "../display.ts";
import { tagDetails } from "./details.ts";
import { tptActor, tptSentence } from "./sentences.ts";
import { TptView } from "./TptView.tsx";

export const tpt: SchemeDisplay<EventsOf<"tpt">> = {
  View: TptView,
  legend: [["diamond", "tag", "tag check"]],
  steps: {
    actor: tptActor,
    sentence: tptSentence,
    mark: (event) => (referencesIn(event) > 0 ? { tone: "tag", text: "tag", shape: "diamond" } : undefined),
    structure: "tag",
    details: (event, context) => (event.step === "tag-check" ? tagDetails(event, context) : undefined),
  },
};
