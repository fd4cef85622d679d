import type { EventsOf } from "../../engine/events.ts";
import type { SchemeDisplay } from "../display.ts";
import { xenSentence } from "./sentences.ts";
import { XenView } from "./XenView.tsx";

export const xen: SchemeDisplay<EventsOf<"xen">> = {
  View: XenView,
  steps: {
    actor: () => "hypervisor",
    sentence: xenSentence,
    mark: (event) =>
      event.step === "validate" && event.verdict !== "valid" ? { text: "refused", tone: "fault" } : undefined,
  },
};
