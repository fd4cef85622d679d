// The copy of the core that holds the open scenario. Until it has arrived, the opening example's recording stands in.

import { proxy } from "comlink";
import type { Answer } from "../../lib/engine/errors.ts";
import { diagnosticOf, InputError, refuse } from "../../lib/engine/errors.ts";
import type { Listing, Snapshot } from "../../lib/engine/generated.ts";
import type { Place } from "../../lib/engine/place.ts";
import { firstExample } from "../../lib/scenario/examples.ts";
import { recordedAt } from "./opening-example.ts";
import type { SessionState } from "./session.ts";
import { useSession } from "./session.ts";
import type { Engine, Started } from "./workers/client.ts";
import { startEngine } from "./workers/client.ts";

let starting: Promise<Started> | undefined;
let started: Started | undefined;
/** Where the recording has been stepped to, which the core has yet to hear. */
let recordedPlace: Place | undefined;
let queue: Promise<unknown> = Promise.resolve();

async function start(): Promise<Started> {
  const core = await startEngine().catch((error) =>
    refuse(`Pagewalk could not start: ${error?.message}.`, "It needs WebAssembly. Check the connection, and reload."),
  );
  for (const service of [core.engine, core.images])
    await service.watch(proxy((progress) => useSession.setState({ progress })));
  await core.engine.open(firstExample);
  started = core;
  return core;
}

/** It comes wrapped, since a promise would take a worker's proxy for another promise. */
export async function walkEngine(): Promise<Started> {
  starting ??= start();
  const core = await starting;
  const place = recordedPlace;
  recordedPlace = undefined;
  if (place) await core.engine.seek(place);
  return core;
}

export async function seek(place: Place): Promise<Answer<Snapshot>> {
  if (started) return (await walkEngine()).engine.seek(place);
  recordedPlace = place;
  return { value: recordedAt(place).snapshot };
}

/** The rows of a structure at the present step. */
export async function listingsOf(structure: string): Promise<Listing[]> {
  if (!started && structure === "tlb") return recordedAt(recordedPlace ?? { action: 0, event: 0 }).tlb;
  return (await walkEngine()).engine.list(structure);
}

/** Stops a long move, if one is under way. */
export function cancelRun(): void {
  started?.engine.cancel();
  started?.images.cancel();
}

/** Changes wait their turn, so that each of several quick presses counts. The result is false if `task` failed. */
export function inTurn(task: (state: SessionState) => Promise<unknown>): Promise<boolean> {
  const result = queue.then(() => task(useSession.getState())).catch(reportCrash);
  queue = result;
  return result.then((outcome) => outcome !== false);
}

/** As `inTurn`, once the core is there. */
export function withEngine(task: (state: SessionState, engine: Engine) => Promise<unknown>): Promise<boolean> {
  return inTurn(async () => {
    const { engine } = await walkEngine();
    return task(useSession.getState(), engine);
  });
}

export function reportCrash(error: unknown): false {
  const hint = error instanceof InputError ? error.diagnostic.hint : "Save your work, and reload the page.";
  useSession.setState(({ source }) => ({
    failure: { diagnostic: { ...diagnosticOf(error), hint }, source },
    progress: undefined,
  }));
  return false;
}
