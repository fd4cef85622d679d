import type { EventsOf } from "../../engine/events.ts";
import type { SchemeDisplay } from "../display.ts";
import { AsapView } from "./AsapView.tsx";
import { prefetchDetails } from "./details.ts";
import { asapSentence } from "./sentences.ts";

export const asap: SchemeDisplay<EventsOf<"asap">> = {
  View: AsapView,
  steps: { actor: () => "hardware", sentence: asapSentence, details: prefetchDetails },
};
