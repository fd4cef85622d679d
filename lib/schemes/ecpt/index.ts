import { layerTones } from "../../draw/scene.ts";
import type { EventsOf } from "../../engine/events.ts";
import type { SchemeDisplay, StepMark } from "../display.ts";
import { slotDetails } from "./details.ts";
import { EcptView } from "./EcptView.tsx";
import { ecptSentence } from "./sentences.ts";

function mark(event: EventsOf<"ecpt">): StepMark | undefined {
  if (event.step !== "probes") return { text: event.step, tone: "plain", isWrite: true };
  return event.probes.length > 0
    ? { text: `${event.probes.length} at once`, tone: layerTones[event.layer] }
    : undefined;
}

export const ecpt: SchemeDisplay<EventsOf<"ecpt">> = {
  View: EcptView,
  steps: {
    actor: ({ step, layer }) => (step === "probes" ? "hardware" : layer === "host" ? "hypervisor" : "guest"),
    sentence: ecptSentence,
    mark,
    structure: "slots",
    details: slotDetails,
  },
};
