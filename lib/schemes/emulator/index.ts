import type { EventsOf } from "../../engine/events.ts";
import type { EmulatorStep } from "../../engine/generated.ts";
import type { SchemeDisplay, StepMark } from "../display.ts";
import { addressDetails } from "./details.ts";
import { EmulatorView } from "./EmulatorView.tsx";
import { emulatorSentence, rewordForEmulator } from "./sentences.ts";

function mark(event: EmulatorStep): StepMark | undefined {
  if (event.step === "soft-lookup") return { text: `software TLB ${event.found ? "hit" : "miss"}`, tone: "plain" };
  if (event.step === "signal") return { text: "SIGSEGV", tone: "fault" };
  return ["mmap", "unmap", "prefill"].includes(event.step) ? { text: event.step, tone: "plain" } : undefined;
}

export const emulator: SchemeDisplay<EventsOf<"emulator">> = {
  View: EmulatorView,
  reword: rewordForEmulator,
  steps: {
    actor: ({ step }) => (step === "page-in" ? "hypervisor" : "emulator"),
    sentence: emulatorSentence,
    mark,
    details: addressDetails,
  },
};
