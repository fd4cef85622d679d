import { type Started, startEngine } from "./client.ts";

let started: Promise<Started> | undefined;

/** For lessons and practice, which replay small scenarios while Walk's own core stays where it is. */
export async function sharedFramer(): Promise<Pick<Started["framer"], "reach" | "cancel">> {
  started ??= startEngine("full");
  const { framer } = await started;
  return { reach: (...request) => framer.reach(...request), cancel: () => framer.cancel() };
}
