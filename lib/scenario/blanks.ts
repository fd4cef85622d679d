// What a new scenario, region or operation starts as: something that already runs.

import type { FormatInfo, JsonValue } from "../engine/generated.ts";
import { freshName } from "../engine/ids.ts";
import { type JsonObject, listIn, objectIn } from "../engine/json.ts";
import { bytesText } from "../engine/quantities.ts";
import { hex } from "./import/lines.ts";
import { printed } from "./patch.ts";
import { shapeAt, variantOf } from "./schema.ts";
import type { Source } from "./source.ts";

export const blankFormat = {
  indexBits: [10, 10],
  offsetBits: 12,
  entryBytes: 4,
  validBit: 0,
  frameShift: 12,
  frameBits: 20,
};

export function blankScenario(schemes = ["nested", "native"]): Source {
  const regions = [{ name: "heap", start: "0x4ae5_3000", size: "1MiB", populate: true }];
  const scenario = {
    version: 1,
    title: "A new scenario",
    schemes,
    processes: [{ name: "app", regions }],
    program: [{ op: "read", address: "heap+0x1234" }],
  };
  return { name: "scenario.json", text: `${printed(scenario)}\n` };
}

function namesOf(items: JsonValue[], key = "name"): string[] {
  return items.flatMap((item) => objectIn(item)[key] ?? []).map(String);
}

function regionsIn(document: JsonObject): JsonValue[] {
  const mapped = listIn(document.program).filter((operation) => objectIn(operation).op === "map");
  return [...listIn(document.processes).flatMap((process) => listIn(objectIn(process).regions)), ...mapped];
}

const mostSuggestions = 50;

/** The names that the document declares, of the kind that `key` takes. */
export function namesFor(key: string, document: JsonObject): string[] {
  const forks = (): JsonValue[] => listIn(document.program).filter((operation) => objectIn(operation).op === "fork");
  const names =
    key === "process"
      ? [...namesOf(listIn(document.processes)), ...namesOf(forks(), "process")]
      : key === "region" || key === "address"
        ? namesOf(regionsIn(document))
        : [];
  return [...new Set(names)].slice(0, mostSuggestions);
}

/** In a part of the address space that the count of the `others` picks, with no index zero where there is room. */
export function freshRegion(others: JsonValue[], { indexBits, offsetBits }: FormatInfo): JsonObject {
  const pageBits = indexBits.reduce((sum, bits) => sum + bits);
  const partBits = BigInt(Math.max(0, pageBits - 5));
  const within = partBits > 8n ? BigInt.asUintN(Number(partBits) - 1, 0x2b5_6ad5_ab50n) : 0n;
  const start = ((BigInt(others.length + 1) << partBits) | within) << BigInt(offsetBits);
  const size = bytesText(2 ** (offsetBits + Math.min(4, Number(partBits)))).replace(/[ ,]/g, "");
  return { name: freshName("heap", namesOf(others)), start: hex(start), size, populate: true };
}

/** An `op` with whatever of `before` it can take, and a likely value for each key that it needs. */
export function operationOf(op: string, before: JsonObject, document: JsonObject, format: FormatInfo): JsonObject {
  const { properties = {}, required = [] } = variantOf(shapeAt(document, ["program", 0]), { op });
  const [region, processes] = [namesFor("region", document)[0], namesFor("process", document)];
  const likely: JsonObject = {
    ...freshRegion(regionsIn(document), format),
    address: namesOf(listIn(document.program), "address").at(-1) ?? region ?? "0x0",
    size: bytesText(2 ** format.offsetBits).replace(" ", ""),
    region: region ?? "",
    process: op === "fork" ? freshName("child", processes) : (processes.at(-1) ?? ""),
    permissions: "r",
    pattern: "random",
    count: 1000,
    instructions: 1000,
    times: 2,
    program: [],
    file: "trace.txt",
    present: false,
  };
  const needed = "present" in properties ? ["address", "present"] : required;
  // A size, a value or a process means something else to another operation.
  const kept = Object.entries(before).filter(
    ([key]) => key in properties && ["address", "say", "mode", "region", "core"].includes(key),
  );
  return {
    ...Object.fromEntries(["op", ...needed].map((key) => [key, likely[key] ?? op])),
    ...Object.fromEntries(kept),
  };
}
