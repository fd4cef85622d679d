// A picture of each example, made when its card first comes into sight.

import { type RefObject, useEffect, useState } from "react";
import { canvas, rowsIn } from "../../../lib/draw/scene.ts";
import type { Stop, ViewName } from "../../../lib/engine/generated.ts";
import type { JsonObject } from "../../../lib/engine/json.ts";
import { last } from "../../../lib/engine/place.ts";
import { exampleText } from "../../../lib/scenario/example-texts.ts";
import type { LaneSnapshot } from "../../../lib/slides/slide-data.ts";
import { viewOptionsOf } from "../../../lib/slides/slide-data.ts";
import type { Engine, Started } from "../../state/workers/client.ts";
import { startEngine } from "../../state/workers/client.ts";

const made = new Map<string, LaneSnapshot | undefined>();
let [queue, core]: [Promise<unknown>, Promise<Started> | undefined] = [Promise.resolve(), undefined];

/** At its first stop that has a view of its own; or else at the end of its first captioned operation or access. */
async function thumbnailOf(engine: Engine, id: string): Promise<LaneSnapshot | undefined> {
  const text = exampleText(id);
  const {
    program = [],
    stops = [],
    view = "path",
  } = JSON.parse(text) as { program?: JsonObject[]; stops?: Stop[]; view?: ViewName };
  const stop = stops.find((stop) => stop.view && !stop.example) ?? {};
  const isTelling = ({ op, say }: JsonObject): unknown =>
    view === "memory" || view === "cores" ? say : /^(read|write|workload)$/.test(String(op));
  const operation = (stop.operation ?? (stop.view ? 1 : Math.max(0, program.findIndex(isTelling)) + 1)) - 1;
  const { value } = await engine.open({ text }, stop.scheme ?? undefined, { operation, iteration: 0, event: last });
  const data = value && (await engine.view({ ...viewOptionsOf(stop, view), rows: rowsIn(canvas) })).value;
  return value && { lane: value.overview.lane, snapshot: value.snapshot, data: data ?? undefined };
}

export function useThumbnail(id: string, card: RefObject<Element | null>): LaneSnapshot | undefined {
  const [shot, setShot] = useState(made.get(id));
  useEffect(() => {
    if (made.has(id) || !card.current) return undefined;
    let isInSight = false;
    const make = async (): Promise<void> => {
      if (!isInSight) return;
      core ??= startEngine();
      if (!made.has(id)) made.set(id, await thumbnailOf((await core).engine, id));
      setShot(made.get(id));
    };
    const observer = new IntersectionObserver((entries) => {
      isInSight = entries.at(-1)?.isIntersecting ?? false;
      // A card without its picture still opens.
      if (isInSight) queue = queue.then(make).catch(() => {});
    });
    observer.observe(card.current);
    return () => {
      isInSight = false;
      observer.disconnect();
    };
  }, [id, card]);
  return shot;
}

/** Gives the worker's memory back. */
export function stopThumbnails(): void {
  core?.then((started) => started.stop());
  [queue, core] = [Promise.resolve(), undefined];
}
