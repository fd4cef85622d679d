import type { EventsOf } from "../../engine/events.ts";
import type { SchemeDisplay } from "../display.ts";
import { AgileView } from "./AgileView.tsx";
import { agileSentence } from "./sentences.ts";

export const agile: SchemeDisplay<EventsOf<"agile">> = {
  View: AgileView,
  steps: { actor: ({ step }) => (step === "route" ? "hardware" : "hypervisor"), sentence: agileSentence },
};
