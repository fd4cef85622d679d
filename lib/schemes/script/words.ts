// What is said of a script's steps and values.

import type { Hook, ScriptStep, ScriptStructure } from "../../engine/generated.ts";
import { bytesText, counted } from "../../engine/quantities.ts";
import type { Notation } from "../../text/notation.ts";
import type { Speaker } from "../../text/sentences.ts";
import type { DetailsContext, Fact, StepDetails, StepMark } from "../display.ts";

const speakers: Record<Hook, Speaker> = {
  miss: "hardware",
  "host-miss": "hardware",
  map: "guest",
  unmap: "guest",
  switch: "guest",
  "host-map": "hypervisor",
  "host-unmap": "hypervisor",
};

export function scriptActor({ hook }: ScriptStep): Speaker {
  return speakers[hook];
}

export function hookName(hook: Hook): string {
  return `on_${hook.replace("-", "_")}`;
}

export function structuresIn({ snapshot: { detail } }: Pick<DetailsContext, "snapshot">): ScriptStructure[] {
  return detail?.scheme === "script" ? detail.structures : [];
}

/** A field called "rights" is written as the TLB's are. An offset that leads downwards is negative. */
export function valueText(field: string, value: string, say: Notation): string {
  const signed = BigInt.asIntN(64, BigInt(value));
  if (field === "rights")
    return [..."rwxu"].map((letter, bit) => ((signed >> BigInt(bit)) & 1n ? letter : "-")).join("");
  if (signed > -10n && signed < 10n) return String(signed);
  return signed < 0n && field === "offset" ? `−${say.number(-signed)}` : say.number(value);
}

export function scriptSentence(step: ScriptStep, say: Notation): string {
  switch (step.step) {
    case "say":
      return step.text;
    case "told": {
      const { start, bytes, target } = step.range;
      const layer = step.hook.startsWith("host") ? "host" : "guest";
      const change = step.hook.endsWith("unmap") ? "no longer maps" : "now maps";
      return `The table ${change} ${bytesText(bytes)} from ${say.address(say.input(layer), start)} to ${say.address(say.output(layer), target)}, so the script’s ${hookName(step.hook)} runs.`;
    }
    case "registers":
      return step.written
        ? `The registers “${step.row.name}” get new values.`
        : `The script looks at the registers “${step.row.name}”. That takes no reference.`;
    case "read": {
      const [row] = step.rows;
      if (step.physical.length > 1)
        return `The script reads ${step.physical.length} ${row ? `rows of “${row.name}”` : "words"} at once. Each is a reference, and only the slowest is waited for.`;
      const place = say.address("hPA", step.physical[0] ?? 0);
      return row
        ? `The script reads row ${row.index} of “${row.name}”, at ${place}.`
        : `The script reads ${place}, and finds ${say.number(step.values[0] ?? 0)}.`;
    }
    case "write":
      return `The script writes row ${step.row.index} of “${step.row.name}”, at ${say.address("hPA", step.physical)}.`;
    case "lookup":
      return step.hit
        ? `Entry ${step.row.index} of “${step.row.name}” covers ${say.number(step.address)}. That takes no reference.`
        : `No entry of “${step.row.name}” covers ${say.number(step.address)}.`;
    case "insert":
      return `Entry ${step.row.index} of “${step.row.name}” now covers ${bytesText(step.bytes)} from ${say.number(step.start)}.`;
    case "forget":
      return `“${step.row.name}” drops ${counted(step.dropped, "entry", "entries")}.`;
  }
}

export function scriptMark(step: ScriptStep): StepMark | undefined {
  const tone = "shadow";
  switch (step.step) {
    case "read": {
      const name = step.rows[0]?.name ?? "read";
      return { tone, shape: "hexagon", text: step.physical.length > 1 ? `${name} × ${step.physical.length}` : name };
    }
    case "write":
      return speakers[step.hook] === "hardware"
        ? { tone, shape: "hexagon", text: `write ${step.row.name}` }
        : { tone, text: `write ${step.row.name}`, isWrite: true };
    case "lookup":
      return { tone, text: `${step.row.name} ${step.hit ? "hit" : "miss"}` };
    case "registers":
      return { tone, text: step.row.name, isWrite: step.written };
    default:
      return undefined;
  }
}

/** The row that the step is about, as it is now. */
export function scriptDetails(step: ScriptStep, context: DetailsContext): StepDetails | undefined {
  const row = "row" in step ? step.row : "rows" in step ? step.rows[0] : undefined;
  const structure = row && structuresIn(context)[row.structure];
  const values = structure?.rows.find(({ index }) => index === row?.index)?.values;
  if (!structure || !values?.length || step.step === "forget" || ("hit" in step && !step.hit)) return undefined;
  return {
    title: structure.name,
    tone: "shadow",
    opens: ["script", "open, to flip bits"],
    facts: structure.fields.map((field, word): Fact => [field, valueText(field, values[word] ?? "0", context.say)]),
  };
}
