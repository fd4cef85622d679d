import type { Snapshots } from "../../../lib/slides/slide-data.ts";
import { type Started, startEngine } from "./client.ts";

let started: Promise<Started> | undefined;

/** For lessons and practice, which replay small scenarios while Walk's own core stays where it is. */
export async function sharedSnapshots(): Promise<Snapshots> {
  started ??= startEngine();
  const { snapshots } = await started;
  return { reach: (...request) => snapshots.reach(...request), cancel: () => snapshots.cancel() };
}
