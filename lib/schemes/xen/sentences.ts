import type { Validity, XenStep } from "../../engine/generated.ts";
import type { Notation } from "../../text/notation.ts";

const refusals: Record<Exclude<Validity, "valid">, string> = {
  foreign: "the frame is not this guest’s",
  "writable-table": "it would make a page table writable, and so let the guest change it unchecked",
  "no-table": "it does not point to a checked table of the next level",
};

export function xenSentence(event: XenStep, say: Notation): string {
  if (event.step === "pin")
    return event.on
      ? "Xen checks the new process’s whole tree once, and pins it. From now on the guest cannot write it."
      : "Xen unpins the process’s tables, which become plain memory again.";
  const update = `the update of the ${say.levelName("guest", event.level)} entry`;
  if (event.verdict !== "valid") return `Xen refuses ${update}: ${refusals[event.verdict]}. The entry stays as it was.`;
  return event.frame
    ? `Xen checks ${update}. The frame at ${say.address("hPA", event.frame)} is the guest’s own, and no table becomes writable.`
    : `Xen checks ${update}, and accepts it.`;
}
