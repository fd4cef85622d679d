// From a stop to all that its picture needs.

import { canvas, rowsIn } from "../draw/scene.ts";
import { Cancelled, InputError, refuse } from "../engine/errors.ts";
import type {
  LaneInfo,
  Listing,
  Overview,
  Snapshot,
  Stop,
  Structure,
  ViewData,
  ViewName,
} from "../engine/generated.ts";
import type { Place } from "../engine/place.ts";
import { counted } from "../engine/quantities.ts";
import type { Extras, Reached, SnapshotCache } from "../engine/snapshot-cache.ts";
import type { Input } from "../engine/trace-store.ts";
import type { ViewOptions } from "../engine/views.ts";
import { operationLabel, programOf } from "../scenario/documents.ts";
import { namedExample } from "../scenario/named-example.ts";
import { landmarkIn } from "./landmarks.ts";

/** A `SnapshotCache`, on this thread or in a worker. */
export interface Snapshots {
  reach: SnapshotCache["reach"];
  cancel(): unknown;
}

export interface LaneSnapshot {
  lane: LaneInfo;
  snapshot: Snapshot;
  data?: ViewData;
}

/** Plain data, so that a page can carry it where the core cannot run. */
export interface SlideData {
  stop: Stop;
  shots: [LaneSnapshot, ...LaneSnapshot[]];
  operation: string;
  listing?: Listing;
}

export async function reach(
  snapshots: Snapshots,
  { text, attachments }: Input,
  lane?: string | null,
  place: Place = { action: 0, event: 0 },
  extras?: Extras,
): Promise<Reached> {
  const { value, diagnostic } = await snapshots.reach({ text, attachments }, lane ?? undefined, place, extras);
  if (!value) throw diagnostic ? new InputError(diagnostic) : new Cancelled();
  return value;
}

export function actionOf(stop: Stop, { starts, actions }: Overview): number {
  const operation = stop.operation ?? 1;
  const start = starts[operation - 1] ?? (operation === 1 ? 0 : undefined);
  if (operation === 0) refuse("Its operation was removed.", "Give it another, or remove the stop.");
  if (start === undefined)
    refuse(`There is no operation ${operation}.`, `The program has ${counted(starts.length, "operation")}, from 1.`);
  const length = Math.max(1, (starts[operation] ?? actions) - start);
  const iteration = stop.iteration ?? (stop.compare ? length : 1);
  if (iteration < 1 || iteration > length)
    refuse(
      `There is no iteration ${iteration}.`,
      `Operation ${operation} has ${counted(length, "iteration")}, from 1.`,
    );
  return start + iteration - 1;
}

export function viewOptionsOf({ view, trees, open, zoom }: Stop, usual: ViewName): ViewOptions {
  return { view: view ?? usual, trees: trees ?? undefined, open: open ?? undefined, zoom: zoom ?? undefined };
}

export async function slideDataOf(snapshots: Snapshots, scenario: Input, stop: Stop): Promise<SlideData> {
  const input = stop.example ? await namedExample(stop.example) : scenario;
  const { overview, snapshot: first } = await reach(snapshots, input, stop.scheme);
  const action = actionOf(stop, overview);
  const structure = stop.inspect ? structureIn(first, stop.inspect) : undefined;
  const lanes = stop.compare
    ? overview.lanes.map(([label]) => label)
    : [stop.scheme, ...(stop.beside ? [stop.beside] : [])];
  const at = stop.at ?? (stop.compare ? "end" : "start");
  const view = stop.compare || structure ? undefined : { ...viewOptionsOf(stop, overview.view), rows: rowsIn(canvas) };
  const [shots, found]: [Reached[], boolean[]] = [[], []];
  for (const lane of lanes) {
    const { snapshot } = await reach(snapshots, input, lane, { action, event: 0 });
    const event = landmarkIn(snapshot, at);
    found.push(event !== undefined);
    // A lane that lacks the step has finished by then.
    const place = { action, event: event ?? snapshot.eventCount - 1 };
    shots.push(await reach(snapshots, input, lane, place, { structure: structure?.id, view }));
  }
  if (!found.includes(true))
    refuse(
      `Operation ${stop.operation ?? 1} has no "${at}" under ${overview.lane.label}.`,
      "Choose the step again, under Edit and Stops.",
    );
  const listings = shots[0]?.listings;
  if (listings?.length === 0) refuse(`"${stop.inspect}" is off on this machine.`, 'Turn it on under "machine".');
  const listing = listings?.find(({ rows }) => rows.some((row) => row.current)) ?? listings?.[0];
  return {
    stop,
    shots: shots.map(({ overview, snapshot, data }) => ({ lane: overview.lane, snapshot, data })) as SlideData["shots"],
    operation: operationLabel(programOf(overview)[(stop.operation ?? 1) - 1] ?? {}),
    listing: listing && {
      ...listing,
      title: listings?.length === 1 ? `${structure?.title}` : `${structure?.title} · ${listing.title}`,
    },
  };
}

function structureIn({ structures }: Snapshot, name: string): Structure {
  const known = structures.find(({ id, title }) => [id, title].some((own) => own.toLowerCase() === name.toLowerCase()));
  return (
    known ?? refuse(`There is no "${name}" to inspect.`, `Use one of: ${structures.map(({ id }) => id).join(", ")}.`)
  );
}
