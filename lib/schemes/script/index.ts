import type { EventsOf } from "../../engine/events.ts";
import type { SchemeDisplay } from "../display.ts";
import { ScriptView } from "./ScriptView.tsx";
import { scriptActor, scriptDetails, scriptMark, scriptSentence } from "./words.ts";

export const script: SchemeDisplay<EventsOf<"script">> = {
  View: ScriptView,
  steps: { actor: scriptActor, sentence: scriptSentence, mark: scriptMark, details: scriptDetails },
  legend: [["hexagon", "shadow", "read by the script"]],
};
