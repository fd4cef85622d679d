// "Predict the next reference", on any scenario.

import { named, stepsOf } from "../../draw/attempt.ts";
import { formatOf } from "../../draw/layers.ts";
import { refuse } from "../../engine/errors.ts";
import { objectIn } from "../../engine/json.ts";
import { last } from "../../engine/place.ts";
import type { Source } from "../../scenario/source.ts";
import { reach, type Snapshots } from "../../slides/slide-data.ts";
import { stopAt } from "../../slides/stops.ts";
import { notationFor } from "../../text/notation.ts";
import { type Exercise, hex } from "../exercise.ts";

const mostActions = 40;

/** Asks for reference number `wanted` of the program's first accesses, and starts over after the last. */
export async function nextReference(snapshots: Snapshots, source: Source, wanted: number): Promise<Exercise> {
  const { overview } = await reach(snapshots, source, source.lane);
  const found = [];
  for (let action = 0; action < Math.min(overview.actions, mostActions) && found.length <= wanted; action++) {
    const { snapshot } = await reach(snapshots, source, source.lane, { action, event: last });
    const reads = named(stepsOf(snapshot), "entry-read").filter(
      ({ event, reference }) => reference && event.teas === 0,
    );
    found.push(
      ...reads.map((step, before) => ({ step, earlier: reads.slice(0, before), position: snapshot.position })),
    );
  }
  const { step, earlier, position } =
    found[wanted % found.length] ??
    refuse("This scenario’s first accesses walk no table.", "Open another scenario, or another scheme.");
  const [{ table, index, physical }, say] = [step.event, notationFor(overview.lane)];
  const { indexBits, offsetBits, entryBytes } = formatOf(table.layer, overview.lane);
  const low = indexBits.slice(indexBits.length - table.level + 1).reduce((sum, bits) => sum + bits, offsetBits);
  const [answer, within, previous] = [Number(physical), index * entryBytes, earlier.at(-1)?.event];
  const rows = earlier
    .slice(-6)
    .map(({ event: { table, physical, value, verdict }, reference }) => [
      `${reference}`,
      say.level(table.layer, table.level),
      say.number(physical),
      say.number(value),
      "address" in verdict
        ? say.address(verdict.is === "switch" ? "hPA" : say.output(table.layer), verdict.address)
        : verdict.is,
    ]);
  const mistakes = {
    "index-not-scaled": answer - within + index,
    "gpa-used-as-hpa": Number(table.address) + within,
    "flags-left-in-frame": answer + Number(BigInt(previous?.value ?? 0) % 2n ** BigInt(offsetBits)),
  };
  const stop = stopAt(position, `step ${step.number + 1}`, { screen: "Walk", lane: source.lane });
  const isLocated = earlier.length > 0 || answer === mistakes["gpa-used-as-hpa"];
  return {
    text: [
      `“${overview.title ?? source.name}”, under ${overview.lane.label}, operation ${position.operation + 1}. Reference ${step.reference} reads the ${say.level(table.layer, table.level)} table, which is at ${say.address(table.space, table.address)}${isLocated ? "" : `, or ${say.address("hPA", hex(answer - within))}`}.`,
      `It is translating ${say.address(say.input(table.layer), table.input)}. The index is bits ${low + (indexBits.at(-table.level) ?? 1) - 1} to ${low}, and an entry has ${entryBytes === 1 ? "one byte" : `${entryBytes} bytes`}.`,
    ],
    tables:
      rows.length > 0
        ? [{ title: "The references before it", columns: ["number", "table", "read at", "entry", "leads to"], rows }]
        : [],
    questions: [
      {
        label: `${say.space("hPA")} that it reads`,
        type: "address",
        answer,
        mistakes,
        hint: "Add the index times the entry’s size to the table’s real address.",
        proof: { scenario: objectIn(overview.document), stop },
      },
    ],
  };
}
