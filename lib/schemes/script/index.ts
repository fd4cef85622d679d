import type { EventsOf } from "../../engine/events.ts";
import type { SchemeDisplay } from "../display.ts";
import { ScriptTables, ScriptView, scriptTablesHeight } from "./ScriptView.tsx";
import { scriptActor, scriptDetails, scriptMark, scriptSentence } from "./words.ts";

export const script: SchemeDisplay<EventsOf<"script">> = {
  View: ScriptView,
  tables: [ScriptTables, scriptTablesHeight],
  steps: { actor: scriptActor, sentence: scriptSentence, mark: scriptMark, details: scriptDetails },
  reword: (event) =>
    event.kind === "tlb-lookup" && event.verdict.is === "miss" && !event.retry
      ? "The TLB has no entry for this page, so hardware does what the script’s on_miss says."
      : undefined,
  legend: [["hexagon", "shadow", "read by the script"]],
};
