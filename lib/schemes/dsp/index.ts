import type { EventsOf } from "../../engine/events.ts";
import type { SchemeDisplay } from "../display.ts";
import { DspView } from "./DspView.tsx";
import { dspSentence } from "./sentences.ts";

export const dsp: SchemeDisplay<EventsOf<"dsp">> = {
  View: DspView,
  steps: { actor: () => "hypervisor", sentence: dspSentence },
};
