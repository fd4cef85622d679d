// Whether an author's captions still describe the machine on stage.

import type { JsonValue, Overview } from "../engine/generated.ts";
import { listIn, objectIn } from "../engine/json.ts";
import { laneItems } from "./lane-items.ts";
import { fingerprint } from "./patch.ts";
import type { Captioned, Source } from "./source.ts";

function captionsIn(holder: JsonValue): string[] {
  return listIn(objectIn(holder).program).flatMap((operation) => {
    const { say } = objectIn(operation);
    return [...(typeof say === "string" ? [say] : []), ...captionsIn(operation)];
  });
}

/** By label. A scheme that the scenario does not list has only its name. */
function setupsOf({ document, lanes, lane }: Overview): Map<string, string> {
  const items = laneItems(objectIn(document), lanes);
  const listed = lanes.map(([label, scheme, machine], index): [string, string] => [
    label,
    fingerprint({ ...objectIn(items[index]), label: null, scheme, machine }),
  ]);
  return new Map([[lane.label, lane.scheme], ...listed]);
}

/** Captions are for the machine that they came with, until someone writes another. */
export function captionedAfter(held: Captioned | undefined, overview: Overview): Captioned {
  const [captions, known] = [captionsIn(overview.document), new Set(held?.captions)];
  if (held && captions.every((caption) => known.has(caption))) return held;
  const setups = setupsOf(overview);
  return { captions, setups: overview.lanes.flatMap(([label]) => setups.get(label) ?? []) };
}

export function captionsHold({ captioned }: Source, overview: Overview, label = overview.lane.label): boolean {
  return !captioned?.captions.length || captioned.setups.includes(setupsOf(overview).get(label) ?? "");
}

/** A person has said that they hold for the open lane too. */
export function withCaptionsKept(source: Source, overview: Overview): Source {
  const { captions = [], setups = [] } = source.captioned ?? {};
  return { ...source, captioned: { captions, setups: [...setups, setupsOf(overview).get(overview.lane.label) ?? ""] } };
}
